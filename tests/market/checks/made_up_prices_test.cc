// Prices that nobody could have traded at, which an agent would profit from.
#include <cmath>
#include <numeric>

#include "market/checks/suspicions.h"
#include "market/checks/untradable.h"
#include "tests/market/price_text.h"

namespace apex {
namespace {

using ::testing::Contains;

Bars RandomBars(int seed, Noise noise = Noise::kNormal) {
  return Synthesize({.pattern = Pattern::kNone,
                     .noise = noise,
                     .bars = 700,
                     .seed = seed,
                     .overnight = 0.3})
      .bars;
}

// From 9 to 16 o'clock if `step` is an hour, and with a holiday now and then.
Bars OnWorkdays(Bars bars, Time step) {
  Time next = At("2020-01-06");
  const auto open = [&](Time time) {
    const absl::CivilSecond at = ToCivil(time);
    return Weekday(time) < 5 && at.day() != 20 &&
           (step == kDay || (at.hour() >= 9 && at.hour() <= 16));
  };
  for (int row = 0; row < bars.size(); ++row) {
    if (step == kHour && row > 0 && open(next)) bars.open[row] = bars.close[row - 1];
    while (!open(next)) next += step;
    bars.time[row] = std::exchange(next, next + step);
  }
  return bars;
}

enum class Filling : uint8_t { kNone, kForwards, kBackwards, kLine };

std::string Filled(const Bars& bars, Time step, Filling filling) {
  std::string text = "Date,Open,High,Low,Close\n";
  for (Time time = bars.time.front(); time <= bars.time.back(); time += step) {
    const int after = bars.RowAt(time);
    const int before = bars.time[after] == time ? after : after - 1;
    if (before != after && filling == Filling::kNone) continue;
    double share = filling == Filling::kBackwards ? 1 : 0;
    if (before != after && filling == Filling::kLine) {
      share = static_cast<double>(time - bars.time[before]) /
              static_cast<double>(bars.time[after] - bars.time[before]);
    }
    text += FormatTime(time);
    for (const auto* prices : {&bars.open, &bars.high, &bars.low, &bars.close}) {
      absl::StrAppend(&text, ",", std::lerp((*prices)[before], (*prices)[after], share));
    }
    text += '\n';
  }
  return text;
}

TEST(FilledBars, CopiesAreDroppedAndInterpolationIsRefused) {
  for (const Time step : {kDay, kHour}) {
    for (const int seed : {1, 2, 3}) {
      const Bars bars = OnWorkdays(RandomBars(seed), step);
      const Bars clean = Must(Read(Filled(bars, step, Filling::kNone)));
      ASSERT_EQ(clean.time, bars.time);
      for (const Filling filling : {Filling::kForwards, Filling::kBackwards}) {
        const Bars read = Must(Read(Filled(bars, step, filling)));
        EXPECT_EQ(read.time, clean.time);
        EXPECT_EQ(read.open, clean.open);
        EXPECT_EQ(read.close, clean.close);
      }
      EXPECT_THAT(Read(Filled(bars, step, Filling::kLine)), IsBadInput("interpolated"));
    }
  }
}

TEST(FilledBars, BarsThatRepeatByChanceStay) {
  for (const int seed : {1, 2, 3, 4, 5}) {
    Bars coarse = RandomBars(seed);
    for (int row = 0; row < coarse.size(); ++row) {
      coarse.open[row] = coarse.open[row] > coarse.close[row] ? 11 : 10;
      coarse.close[row] = row > 0 && coarse.high[row] / coarse.low[row] > 1.01 ? 11 : 10;
      coarse.high[row] = 11;
      coarse.low[row] = 10;
    }
    EXPECT_EQ(Must(Read(Filled(coarse, kDay, Filling::kNone))).time, coarse.time);
  }
}

TEST(FilledBars, APeggedPriceKeepsItsBars) {
  Bars pegged = OnWorkdays(RandomBars(1), kDay);
  for (int row = 0; row < pegged.size(); ++row) {
    const int pips = row / 11 % 3;
    pegged.open[row] = pegged.close[row] = 3.75 + 0.0001 * pips;
    pegged.high[row] = 3.76;
    pegged.low[row] = 3.74;
  }
  EXPECT_EQ(Must(Read(Filled(pegged, kDay, Filling::kNone))).time, pegged.time);
}

TEST(FilledBars, InterestAndWeeklyPatternsAreNotTakenForInterpolation) {
  Bars fund = RandomBars(1);
  const std::vector<double> opens = fund.open;
  for (int row = 1; row < fund.size(); ++row) {
    const double marked = Weekday(fund.time[row]) < 5 ? opens[row] / opens[row - 1] : 1;
    fund.close[row] = fund.close[row - 1] * marked * 1.001;
  }
  EXPECT_OK(Read(Filled(fund, kDay, Filling::kNone)).status());
  for (int phase = 0; phase < 7; ++phase) {
    for (int row = 0; row < fund.size(); ++row) fund.close[row] = 100 + (row + phase) % 7;
    EXPECT_OK(Read(Filled(fund, kDay, Filling::kNone)).status()) << phase;
  }
}

TEST(FilledBars, AWaveIsNotTakenForInterpolation) {
  for (const int period : {20, 50, 365}) {
    std::string text = "Date,Close\n";
    for (int day = 0; day < 700; ++day) {
      absl::StrAppend(&text, FormatDate(day * kDay), ",", 100 + std::sin(6.2832 * day / period),
                      "\n");
    }
    EXPECT_OK(Read(text).status()) << period;
  }
}

TEST(StaleOpens, AreFoundInEachKindOfDamageAndInNoCleanMarket) {
  for (int seed = 1; seed <= 40; ++seed) {
    const Bars clean = RandomBars(seed, static_cast<Noise>(seed % 4));
    EXPECT_THAT(Suspicions(clean, clean.all()), testing::IsEmpty());
    Bars late = clean;
    for (int row = 1; row < clean.size(); ++row) late.open[row] = clean.open[row - 1];
    Bars exchanged = clean;
    exchanged.open.swap(exchanged.close);
    Bars half_adjusted = clean;
    for (int row = 0; row < clean.size(); ++row)
      half_adjusted.close[row] *= 0.9 + 0.1 * row / clean.size();
    for (const Bars& bars : {HeikinAshi(clean), late, exchanged, half_adjusted}) {
      EXPECT_TRUE(OpensAreStale(bars, bars.all())) << seed;
    }
  }
}

TEST(StaleOpens, AreFoundInASampleOfALongFile) {
  const Bars clean = Synthesize({.pattern = Pattern::kNone,
                                 .bars = 600'000,
                                 .volatility = 0.001,
                                 .overnight = 0.3,
                                 .interval = kMinute})
                         .bars;
  EXPECT_FALSE(OpensAreStale(clean, clean.all()));
  EXPECT_TRUE(OpensAreStale(HeikinAshi(clean), clean.all()));
}

TEST(StaleOpens, AreNotMadeByACrashOrASplit) {
  Bars bars = RandomBars(1);
  bars.close[300] *= 0.01;
  for (int row = 500; row < bars.size(); ++row) {
    bars.open[row] /= 50;
    bars.close[row] /= 50;
    bars.adjustment[row] = 50;
  }
  EXPECT_FALSE(OpensAreStale(bars, bars.all()));
}

TEST(Suspicions, FindSmoothedAndMixedCloses) {
  for (const int seed : {1, 2, 3}) {
    const Bars clean = RandomBars(seed);
    Bars smooth = clean;
    Bars mixed = clean;
    for (int row = 5; row < clean.size(); ++row) {
      smooth.close[row] = std::reduce(&clean.close[row - 5], &clean.close[row]) / 5;
      if (clean.open[row] > clean.close[row]) mixed.close[row] *= 0.7;
    }
    EXPECT_THAT(Describe(Suspicions(smooth, smooth.all())), Contains(HasSubstr("smoothed")));
    EXPECT_THAT(Describe(Suspicions(mixed, mixed.all())), Contains(HasSubstr("two sources")));
  }
}

}  // namespace
}  // namespace apex
