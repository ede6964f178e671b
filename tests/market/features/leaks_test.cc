#include <cmath>
#include <functional>
#include <map>
#include <random>

#include "common/random.h"
#include "market/market.h"
#include "tests/market/price_text.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

using Recipes = std::map<std::string, std::function<double(int)>>;

// Makes columns from a market's bars. Rows outside the market give NaN.
class Kitchen {
 public:
  explicit Kitchen(Bars bars) : bars_(std::move(bars)) {}

  double At(const std::vector<double>& column, int row) const {
    return row >= 0 && row < bars_.size() ? column[row] : NAN;
  }
  double Close(int row) const { return At(bars_.close, row); }
  double Open(int row) const { return At(bars_.open, row); }
  double Change(int from, int to) const { return Close(to) / Close(from) - 1; }
  double Next(int row) const { return Change(row, row + 1); }
  double Mean(int from, int to) const {
    double sum = 0;
    for (int row = from; row <= to; ++row) sum += Close(row);
    return sum / (to - from + 1);
  }
  double Noise() { return 0.01 * normal_(random_); }
  const Bars& bars() const { return bars_; }

  absl::Status Check(const std::function<double(int)>& recipe, Strings assignments = {}) const {
    Bars bars = bars_;
    std::vector<double>& values = bars.user_columns.emplace_back("Mine").values;
    for (int row = 0; row < bars.size(); ++row) values.push_back(recipe(row));
    assignments.emplace_back("features.columns=Mine");
    Settings settings = With(assignments);
    return MarketOf(bars, settings).status();
  }

 private:
  Bars bars_;
  Random random_{Purpose::kSynth, {99}};
  std::normal_distribution<> normal_;
};

Recipes PlainLeaks(Kitchen& k) {
  return {{"next return", [&](int t) { return k.Next(t); }},
          {"its sign", [&](int t) { return k.Next(t) > 0 ? 1 : 0; }},
          {"turned and stretched", [&](int t) { return 7 - std::pow(k.Next(t), 3); }},
          {"next close", [&](int t) { return k.Close(t + 1); }}};
}

Recipes HiddenLeaks(Kitchen& k) {
  return {{"noisy", [&](int t) { return k.Next(t) + 1.3 * k.Noise(); }},
          {"noisy sign", [&](int t) { return k.Next(t) + 0.7 * k.Noise() > 0 ? 1 : 0; }},
          {"size", [&](int t) { return std::abs(k.Next(t)); }},
          {"log of next close", [&](int t) { return std::log(k.Close(t + 1)); }},
          {"noisy next close", [&](int t) { return k.Close(t + 1) * (1 + k.Noise()); }},
          {"next open", [&](int t) { return k.Open(t + 1); }},
          {"next high", [&](int t) { return k.At(k.bars().high, t + 1); }},
          {"next open to close", [&](int t) { return k.Close(t + 1) - k.Open(t + 1); }},
          {"the return after next", [&](int t) { return k.Next(t + 1); }},
          {"over 5 bars", [&](int t) { return k.Change(t, t + 5); }},
          {"over 125 bars", [&](int t) { return k.Change(t, t + 125); }},
          {"sign over 10 bars", [&](int t) { return k.Change(t, t + 10) > 0 ? 1 : 0; }},
          {"close in 30 bars", [&](int t) { return k.Close(t + 30); }},
          {"centred mean of 3", [&](int t) { return k.Mean(t - 1, t + 1); }},
          {"centred mean of 101", [&](int t) { return k.Mean(t - 50, t + 50); }},
          {"in the last tenth", [&](int t) { return t > 2700 ? k.Next(t) : k.Noise(); }},
          {"in the middle", [&](int t) { return k.Close(t > 1010 && t < 1210 ? t + 1 : t - 1); }},
          {"among blanks", [&](int t) { return t % 10 == 0 ? k.Next(t) : NAN; }},
          {"among zeros", [&](int t) { return t % 10 == 0 ? k.Next(t) : 0; }}};
}

Recipes HonestColumns(Kitchen& k) {
  return {{"noise", [&](int) { return k.Noise(); }},
          {"constant", [](int) { return 1; }},
          {"row", [](int t) { return t; }},
          {"rare event", [](int t) { return t % 97 == 5 ? 1 : 0; }},
          {"close", [&](int t) { return k.Close(t); }},
          {"last return", [&](int t) { return k.Next(t - 1); }},
          {"trend", [&](int t) { return k.Close(t) > k.Mean(std::max(0, t - 20), t) ? 1 : 0; }},
          {"trailing mean", [&](int t) { return k.Mean(t - 9, t); }},
          {"a step", [&](int t) { return k.Close(t / 30 * 30); }}};
}

TEST(Leaks, AreRefusedByName) {
  Kitchen k(
      Synthesize(
          {.pattern = Pattern::kNone, .noise = Noise::kClustered, .bars = 3000, .overnight = 0.3})
          .bars);
  for (const Recipes& recipes : {PlainLeaks(k), HiddenLeaks(k)}) {
    for (const auto& [name, recipe] : recipes) {
      EXPECT_THAT(k.Check(recipe), IsBadInput("the column \"Mine\" gives away")) << name;
    }
  }
  EXPECT_OK(k.Check([&](int t) { return k.Next(t); }, {"features.leak_limit=1"}));
}

TEST(Leaks, PlainOnesShowInAShortFile) {
  Kitchen k(Synthesize({.bars = 70}).bars);
  for (const auto& [name, recipe] : PlainLeaks(k)) {
    EXPECT_THAT(k.Check(recipe), IsBadInput("with the next return")) << name;
  }
}

TEST(Leaks, ADaysFigureOnItsHoursLeaksOnlyToThoseHours) {
  Kitchen k(Synthesize({.pattern = Pattern::kNone, .bars = 24 * 200, .interval = kHour}).bars);
  const auto day = [&](int ahead) {
    return [&k, ahead](int t) {
      return k.Close((t / 24 + ahead) * 24 + 23) / k.Open((t / 24 + ahead) * 24);
    };
  };
  EXPECT_THAT(k.Check(day(0)), IsBadInput("gives away"));
  EXPECT_THAT(k.Check(day(1)), IsBadInput("gives away"));
  EXPECT_OK(k.Check(day(-1)));
  EXPECT_OK(k.Check(day(0), {"market.style=intraday"}));
  EXPECT_THAT(k.Check(day(1), {"market.style=intraday"}), IsBadInput("gives away"));
}

TEST(Leaks, HonestColumnsPassInFilesOfAnyLength) {
  int seed = 0;
  for (const int bars : {12, 40, 100, 300, 1000, 4000}) {
    for (int pattern = 0; pattern < std::ssize(NamesOf(Pattern{})); ++pattern) {
      ++seed;
      const SynthMarket market = Synthesize({.pattern = static_cast<Pattern>(pattern),
                                             .noise = static_cast<Noise>(seed % 4),
                                             .bars = bars,
                                             .seed = seed,
                                             .overnight = seed % 3 * 0.1});
      Kitchen k(market.bars);
      Recipes recipes = HonestColumns(k);
      recipes["best"] = [&](int t) { return market.best[t]; };
      recipes["weak predictor"] = [&](int t) { return k.Next(t) + 3.2 * k.Noise(); };
      for (const auto& [name, recipe] : recipes) {
        EXPECT_EQ(k.Check(recipe), absl::OkStatus()) << name << ", seed " << seed;
      }
    }
  }
}

TEST(Leaks, AreToldFromHonestColumnsOnRealPrices) {
  SKIP_WITHOUT_VENDOR_DATA();
  for (const char* file : {"gspc_daily.csv", "dax_futures_hourly.csv", "wti_daily.csv"}) {
    Kitchen k(Must(ReadBars(VendorData("prices") / file, {})));
    for (const auto& [name, recipe] : HonestColumns(k)) {
      EXPECT_EQ(k.Check(recipe), absl::OkStatus()) << file << ": " << name;
    }
    for (const auto& [name, recipe] : PlainLeaks(k)) {
      EXPECT_THAT(k.Check(recipe), IsBadInput("gives away")) << file << ": " << name;
    }
  }
}

}  // namespace
}  // namespace apex
