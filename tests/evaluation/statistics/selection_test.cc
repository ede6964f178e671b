// The statistics that allow for a choice: among symbols, among tries, and among days to look on.
#include <random>

#include "common/random.h"
#include "evaluation/statistics/expected_range.h"
#include "evaluation/statistics/overfitting.h"
#include "evaluation/statistics/statistics.h"
#include "evaluation/statistics/verdict.h"
#include "market/synth.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

struct Basket {
  int symbols = 20;
  int bars = 260;
  double drift_spread = 0;  // Symbol i drifts by this times its place from -1 to 1.
  double market_drift = 0;  // Symbol i follows a common market with a beta from 0 to 2.
};

// `weight` takes the markets, a symbol and a row.
Finding JudgeWeights(const Basket& basket, int seed, auto weight) {
  const Bars common = Synthesize({.pattern = Pattern::kNone,
                                  .bars = basket.bars,
                                  .seed = seed,
                                  .drift = basket.market_drift})
                          .bars;
  std::vector<Bars> series;
  for (int i = 0; i < basket.symbols; ++i) {
    const double place = 2.0 * i / (basket.symbols - 1) - 1;
    Bars& bars = series.emplace_back(Synthesize({.pattern = Pattern::kNone,
                                                 .bars = basket.bars,
                                                 .seed = 1000 * (seed + 1) + i,
                                                 .drift = basket.drift_spread * place})
                                         .bars);
    for (int row = 0; row < bars.size() && basket.market_drift != 0; ++row)
      bars.close[row] *= std::pow(common.close[row] / 100, 1 + place);
    bars.open = bars.high = bars.low = bars.close;
    bars.symbol = absl::StrCat("S", i);
  }
  const Settings settings = With({"market.cost_bps=0", "market.fill=close", "sizing.rebalance=1"});
  const Universe universe = Must(Universe::Make(std::move(series), settings, {.features = false}));
  const Portfolio portfolio = Must(Portfolio::Make(universe, {20, basket.bars}));
  const Strategy strategy{
      [&](size_t i, int row) { return weight(universe.markets, static_cast<int>(i), row); },
      Strategy::Kind::kWeights};
  const Book book = RunStrategy(portfolio, strategy, Detail::kEverything);
  return Judge(EvidenceOf(portfolio, book, 0), portfolio.sleeve_settings,
               {universe.calendar, portfolio.dates, settings}, {.pooling = book.pooling})
      .finding;
}

TEST(Picking, IsCreditedWhereThePicksDriftHigher) {
  for (int seed = 0; seed < 5; ++seed) {
    const auto upper_half = [](auto&, int i, int) { return i >= 20 ? 0.05 : 0; };
    EXPECT_EQ(JudgeWeights({.symbols = 40, .bars = 500, .drift_spread = 0.001}, seed, upper_half),
              Finding::kEdge);
  }
}

TEST(Picking, SeldomCreditsLuckBetaOrRanksOfPastReturns) {
  std::array<int, 3> edges{};
  for (int seed = 0; seed < 80; ++seed) {
    const auto blind = [&](auto&, int i, int) {
      return Random(Purpose::kSynth, {seed, i}).Below(4) == 0 ? 0.2 : 0;
    };
    const auto high_beta = [](auto&, int i, int) { return i >= 15 ? 0.2 : 0; };
    const auto ranked = [&](const std::vector<Market>& markets, int i, int row) {
      const auto past = [&](const Market& market) {
        return market.bars.close[row] / market.bars.close[seed % 4 < 2 ? 0 : row - 20];
      };
      const auto rank = std::ranges::count_if(
          markets, [&](auto& other) { return past(other) > past(markets[i]); });
      const bool picked = seed % 2 == 0 ? rank < 5 : rank >= 15;
      return picked ? 0.2 : 0;
    };
    edges[0] += JudgeWeights({.drift_spread = 0.003}, seed, blind) == Finding::kEdge ? 1 : 0;
    edges[1] += JudgeWeights({.market_drift = 0.003}, seed, high_beta) == Finding::kEdge ? 1 : 0;
    edges[2] += JudgeWeights({}, seed, ranked) == Finding::kEdge ? 1 : 0;
  }
  EXPECT_THAT(edges, testing::Each(testing::Le(4)));
}

TEST(OverfittingProbability, IsAHalfForLuckAndNearZeroForSkill) {
  const auto mean_over_seeds = [](double skill) {
    std::vector<double> chances;
    for (int seed = 0; seed < 30; ++seed) {
      Random random(Purpose::kSynth, {seed});
      std::vector<std::vector<float>> gains(8, std::vector<float>(320));
      for (auto& own : gains)
        std::ranges::generate(
            own, [&] { return random.Uniform() - 0.5 + (&own == &gains[3] ? skill : 0); });
      chances.push_back(OverfittingProbability(gains));
    }
    return Mean(chances);
  };
  EXPECT_NEAR(mean_over_seeds(0), 0.5, 0.1);
  EXPECT_LT(mean_over_seeds(0.12), 0.01);
}

TEST(ExpectedRange, IsSeldomLeftHoweverOftenOneLooks) {
  const auto share_that_leave = [](double shift) {
    int left = 0;
    for (int seed = 0; seed < 400; ++seed) {
      Random random(Purpose::kSynth, {seed});
      std::normal_distribution<> normal(0.05, 1);
      std::vector<double> test(250);
      std::ranges::generate(test, [&] { return normal(random); });
      const TestedReturns tested{Mean(test), StandardDeviation(test), 250};
      double sum = 0;
      bool outside = false;
      for (int bars = 1; bars <= 1000 && !outside; ++bars) {
        sum += normal(random) + shift;
        const Interval range = ExpectedRange(tested, bars);
        outside = sum < range.low || sum > range.high;
      }
      left += outside ? 1 : 0;
    }
    return left / 400.0;
  };
  EXPECT_LT(share_that_leave(0), 0.06);
  EXPECT_GT(share_that_leave(-0.4), 0.95);
}

}  // namespace
}  // namespace apex
