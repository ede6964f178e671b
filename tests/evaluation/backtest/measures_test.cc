#include "evaluation/backtest/measures.h"

#include <cmath>

#include "evaluation/backtest/baselines.h"
#include "evaluation/statistics/statistics.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

TEST(Sortino, DividesByTheDownsideOfAllReturns) {
  const std::array returns = {0.17, 0.15, 0.23, -0.05, 0.12, 0.09, 0.13, -0.04};
  EXPECT_NEAR(Sortino(returns), 4.4173, 5e-5);
  EXPECT_NEAR(MultiDqnSortino(returns), 0.1 / std::sqrt(0.00005), 1e-9);
  EXPECT_TRUE(std::isnan(Sortino(std::array{0.1, 0.0, 0.2})));
}

TEST(Sharpe, ProbabilisticAndDeflatedMatchThePublishedExamples) {
  EXPECT_NEAR(ProbabilisticSharpe({0.458, 24, -2.448, 10.164}), 0.913, 5e-4);
  EXPECT_NEAR(DeflatedSharpe({2.5 / std::sqrt(250), 1250, -3, 10}, 100, 0.5 / 250), 0.9004, 5e-5);
}

TEST(Sharpe, MomentsOfACoinThatRarelyPays) {
  const SharpeEstimate estimate = EstimateSharpe(std::array{0.0, 0.0, 0.0, 1.0});
  EXPECT_NEAR(estimate.sharpe, 0.5, 1e-12);
  EXPECT_NEAR(estimate.skew, 2 / std::numbers::sqrt3, 1e-12);
  EXPECT_NEAR(estimate.kurtosis, 7.0 / 3, 1e-12);
}

Measures MeasureTargets(const Bars& bars, const Strings& assignments,
                        const std::function<int(int)>& target) {
  Settings settings = With(assignments);
  const Market market = Must(MarketOf(bars, settings));
  const Rules rules(settings);
  return Measure(RunBacktest({market.prices, rules}, bars.all(),
                             [&](int row, const Account&) { return target(row); }),
                 {bars, bars.all(), settings});
}

TEST(Measures, DoublingInAYearIsAHundredPerCentAtAnyFrequency) {
  struct Calendar {
    Time interval;
    bool always_open;
    double bars_per_year;
  };
  for (const auto [interval, always_open, bars_per_year] : {Calendar{kHour, true, 8766},
                                                            {kHour, false, 1826},
                                                            {kDay, true, 365},
                                                            {kDay, false, 261},
                                                            {kWeek, true, 52}}) {
    std::vector<Time> times;
    std::vector<double> closes;
    const Time start = At("2020-01-06T09");
    for (Time time = start; time < start + 731 * kDay; time += interval) {
      if (!always_open && (Weekday(time) > 4 || (time - start) % kDay >= 7 * kHour)) continue;
      times.push_back(time);
      closes.push_back(100 * std::exp2(static_cast<double>(time - start) / kYear));
    }
    Bars bars = WeekdayBars(closes);
    bars.time = times;
    EXPECT_NEAR(
        MeasureTargets(bars, {"market.fill=close", "market.cost_bps=0"}, [](int) { return 1; })
            .cagr,
        1, 1e-9);
    EXPECT_NEAR(Yardstick(bars, bars.all(), {}).bars_per_year / bars_per_year, 1, 0.01);
  }
}

TEST(Measures, OfAWorkedExample) {
  const std::array targets = {1, 1, 0, 1, 1, 0, 1, 1};
  const Measures m = MeasureTargets(WeekdayBars({100, 150, 120, 100, 90, 75, 100, 200}),
                                    {"market.fill=close", "market.cost_bps=0"},
                                    [&](int row) { return targets[row]; });
  EXPECT_DOUBLE_EQ(m.final_equity, 1e6 * 1.2 * 0.75 * 2);
  EXPECT_DOUBLE_EQ(m.max_drawdown, -0.4);
  EXPECT_EQ(m.max_drawdown_bars, 5);
  EXPECT_EQ(std::pair(m.wins, m.losses), std::pair(2, 1));
  EXPECT_DOUBLE_EQ(m.profit_factor, (200.0 + 900) / 300);
  EXPECT_DOUBLE_EQ(m.exposure, 5.0 / 8);
}

TEST(Measures, AtTheBreakEvenCostNothingIsLeft) {
  const SynthMarket market = Synthesize({.bars = 2000});
  const auto at_cost = [&](double bps) {
    return MeasureTargets(market.bars, {absl::StrCat("market.cost_bps=", bps)},
                          [&](int row) { return market.best[row]; });
  };
  const Measures cheap = at_cost(2);
  EXPECT_GT(cheap.total_return, 1);
  EXPECT_NEAR(at_cost(cheap.break_even_cost_bps).total_return, 0, 0.01);
}

Track TrackOf(const Bars& bars, const Strings& assignments, Span dates, auto make) {
  const Universe universe = Must(Universe::Make({bars}, With(assignments), {.features = false}));
  const Portfolio portfolio = Must(Portfolio::Make(universe, dates));
  return RunStrategy(portfolio, make(portfolio), Detail::kEverything).parts.at(0);
}

TEST(Baselines, IntradayBuyAndHoldRunsFromTheFirstOpenToTheLastClose) {
  const Strings settings = {"market.style=intraday", "market.point_value=50", "market.cost_bps=0"};
  const Bars bars = WeekdayBars({101, 106, 111}, {100, 105, 110});
  const Track held = TrackOf(bars, settings, {0, 3}, [](auto&) { return BuyAndHold(); });
  EXPECT_THAT(held.equity, testing::ElementsAre(1'000'050, 1'000'300, 1'000'550));
  EXPECT_THAT(held.position, testing::ElementsAre(1, 1, 1));
  EXPECT_EQ(TrackOf(bars, settings, {0, 3}, [](auto&) { return Constant(1); }).equity.back(),
            1'000'150);
}

TEST(Baselines, MovingAverageFollowsTheTrend) {
  std::vector<double> closes(60, 100);
  closes.insert(closes.end(), {101, 102, 99});
  EXPECT_THAT(TrackOf(WeekdayBars(closes), {}, {59, 63}, MovingAverage).target,
              testing::ElementsAre(0, 1, 1, 0));
}

TEST(Baselines, MomentumGoesAsFarAsThePositionsAllow) {
  std::vector<double> closes(250, 100);
  closes.insert(closes.end(), {101, 99, 100});
  const auto targets = [&](const char* positions) {
    return TrackOf(WeekdayBars(closes), {positions}, {249, 253}, Momentum).target;
  };
  EXPECT_THAT(targets("market.positions=[0,1]"), testing::ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(targets("market.positions=[-0.5,0,1]"), testing::ElementsAre(0, 1, -0.5, 0));
}

}  // namespace
}  // namespace apex
