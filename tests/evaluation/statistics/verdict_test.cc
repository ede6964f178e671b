#include "evaluation/statistics/verdict.h"

#include <deque>
#include <numeric>

#include "common/random.h"
#include "evaluation/backtest/random_baseline.h"
#include "evaluation/statistics/statistics.h"
#include "evaluation/statistics/timing.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

struct Judged {
  Track track;
  Verdict verdict;
};

Judged JudgeTargets(const Bars& bars, const std::function<int(int)>& target,
                    const Strings& assignments = {}, const Circumstances& circumstances = {}) {
  Settings settings = With(assignments);
  const Market market = Must(MarketOf(bars, settings));
  const Rules rules(settings);
  const Span span{30, bars.size()};
  const Track track = RunBacktest({market.prices, rules}, span,
                                  [&](int row, const Account&) { return target(row); });
  return {track, Judge(std::array{Evidence(track, market, rules)}, settings, {bars, span, settings},
                       circumstances)};
}

TEST(Verdict, SeldomSeesAnEdgeInRandomMarketsEvenWithoutCosts) {
  int edges = 0;
  for (int seed = 0; seed < 240; ++seed) {
    const Bars bars = Synthesize({.pattern = Pattern::kNone,
                                  .noise = static_cast<Noise>(seed % 4),
                                  .bars = 500,
                                  .seed = seed,
                                  .drift = seed % 3 * 0.001})
                          .bars;
    const bool intraday = seed % 5 == 0;
    const auto momentum = [&](int row) {
      if (bars.close[row] > bars.close[row - 1 - seed % 23]) return 1;
      return intraday ? -1 : 0;
    };
    const Judged judged = JudgeTargets(
        bars, momentum,
        {"market.cost_bps=0", intraday ? "market.style=intraday" : "market.style=swing"});
    edges += judged.verdict.finding == Finding::kEdge ? 1 : 0;
  }
  EXPECT_LE(edges, 12);
}

// Six near copies of one market are hardly more evidence than one.
TEST(Verdict, SeldomSeesAnEdgeInSymbolsThatMoveTogether) {
  Settings settings = With({"market.cost_bps=0", "market.fill=close"});
  const Rules rules(settings);
  const Span span{30, 330};
  std::vector<int> dates(span.size());
  std::iota(dates.begin(), dates.end(), 0);
  int edges = 0;
  int lucky_timings = 0;
  for (int seed = 0; seed < 160; ++seed) {
    const Bars common = Synthesize({.pattern = Pattern::kNone, .bars = 330, .seed = seed}).bars;
    std::deque<Market> markets;
    std::deque<Track> tracks;
    std::vector<Evidence> symbols;
    for (int symbol = 1; symbol <= 6; ++symbol) {
      Bars bars = Synthesize({.pattern = Pattern::kNone,
                              .bars = 330,
                              .seed = 1000 * symbol + seed,
                              .volatility = 0.003})
                      .bars;
      for (int row = 0; row < bars.size(); ++row) bars.close[row] *= common.close[row];
      const Market& market = markets.emplace_back(Must(MarketOf(bars, settings)));
      tracks.push_back(RunBacktest({market.prices, rules}, span, [&](int row, const Account&) {
        return bars.close[row] > bars.close[row - 1 - seed % 7] ? 1 : 0;
      }));
      symbols.emplace_back(tracks.back(), market, rules, dates);
    }
    const Verdict verdict = Judge(symbols, settings, {common, span, settings}, {});
    edges += verdict.finding == Finding::kEdge ? 1 : 0;
    lucky_timings += verdict.p_value <= 0.025 ? 1 : 0;
  }
  EXPECT_LE(edges, 8);
  EXPECT_LE(lucky_timings, 10);
}

TEST(Verdict, FindsAPlantedPatternUnlessCostsEatIt) {
  for (int seed = 0; seed < 5; ++seed) {
    const SynthMarket market = Synthesize({.bars = 2000, .seed = seed});
    const auto best = [&](int row) { return market.best[row]; };
    EXPECT_EQ(JudgeTargets(market.bars, best).verdict.finding, Finding::kEdge);
    EXPECT_EQ(JudgeTargets(market.bars, best, {"market.cost_bps=50"}).verdict.finding,
              Finding::kNoEdge);
    EXPECT_EQ(JudgeTargets(market.bars, best, {}, {.overlap = "2001"}).verdict.finding,
              Finding::kInconclusive);
  }
}

TEST(Verdict, BeingLongInARisingMarketIsNoEdgeAndIsFlagged) {
  const Judged judged =
      JudgeTargets(Synthesize({.pattern = Pattern::kNone, .bars = 1000, .drift = 0.005}).bars,
                   [](int) { return 1; });
  EXPECT_GT(judged.track.equity.back(), 1e7);
  EXPECT_EQ(judged.verdict.finding, Finding::kNoEdge);
  EXPECT_TRUE(judged.verdict.constant);
}

TEST(Verdict, ARuinIsNoEdgeAndHasNoSharpeRatio) {
  const Bars bars = Synthesize({.pattern = Pattern::kNone, .bars = 500, .drift = -0.002}).bars;
  const Judged judged =
      JudgeTargets(bars, [](int) { return 1; }, {"market.point_value=50", "market.capital=500"});
  EXPECT_EQ(judged.verdict.finding, Finding::kNoEdge);
  EXPECT_THAT(judged.verdict.reason, HasSubstr("lost all of its capital"));
  EXPECT_TRUE(std::isnan(Measure(judged.track, {bars, judged.track.span, {}}).sharpe));
}

TEST(Verdict, MoreLooksNeedMoreEvidenceAndAShortTestHasNone) {
  const SynthMarket market = Synthesize({.bars = 500});
  const auto best = [&](int row) { return market.best[row]; };
  EXPECT_LT(JudgeTargets(market.bars, best, {}, {.trial = 20}).verdict.interval.low,
            JudgeTargets(market.bars, best).verdict.interval.low);
  EXPECT_THAT(JudgeTargets(FirstBars(market.bars, 50), best).verdict.reason,
              HasSubstr("19 decisions"));
}

TEST(Verdict, TheLevelsOfAllLooksAddUpToFivePercent) {
  double sum = 0;
  for (int trial = 1; trial <= 100'000; ++trial) sum += LevelOfTrial(trial);
  EXPECT_EQ(LevelOfTrial(1), 0.025);
  EXPECT_LT(sum, 0.05);
  EXPECT_GT(sum, 0.0499);
}

// The definition, with each of its means worked out afresh.
TEST(TimingGains, AddUpToTheirDefinition) {
  Random random(Purpose::kSynth, {1});
  Decisions decisions;
  for (int i = 0; i < 50; ++i) {
    decisions.weight.push_back(static_cast<float>(random.Below(3) - 1));
    decisions.long_return.push_back(random.Uniform());
    decisions.short_return.push_back(random.Uniform());
  }
  double expected = 0;
  for (const int side : {1, -1}) {
    const std::span<const double> returns =
        side > 0 ? decisions.long_return : decisions.short_return;
    for (int i = 0; i < 50; ++i) {
      const auto so_far = std::ranges::count(std::span(decisions.weight).first(i + 1), side);
      expected += ((decisions.weight[i] == static_cast<float>(side) ? 1 : 0) -
                   static_cast<double>(so_far) / (i + 1)) *
                  (returns[i] - Mean(returns.subspan(i)));
    }
  }
  EXPECT_NEAR(Mean(TimingGains(decisions)) * 50, expected, 1e-12);
}

TEST(RandomBaseline, HasTheStrategysExposureAndTrades) {
  const SynthMarket market = Synthesize({.bars = 800});
  const Track track =
      JudgeTargets(market.bars, [&](int row) { return row < 790 ? market.best[row] : 0; }).track;
  Settings settings;
  const Universe universe = Must(Universe::Make({market.bars}, settings, {.features = false}));
  const Portfolio portfolio = Must(Portfolio::Make(universe, track.span));
  const Decisions decisions = ListDecisions(track, universe.markets[0].prices, Rules(settings));
  const Strategy baseline = RandomBaseline(portfolio, {{}, {track}}, {&decisions});
  const Track random = RunStrategy(portfolio, baseline, Detail::kEverything).parts.at(0);
  EXPECT_EQ(random.trades.size(), track.trades.size());
  EXPECT_NEAR(std::ranges::count(random.position, 1), std::ranges::count(track.position, 1), 1);
  EXPECT_LT(random.equity.back(), track.equity.back());
}

TEST(IntervalForMean, CoversTheMeanAsOftenAsItSays) {
  int covered = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Random random(Purpose::kSynth, {trial});
    std::vector<double> values(300);
    std::ranges::generate(values, [&] { return random.Uniform(); });
    const Interval interval = IntervalForMean(values, 0.05);
    covered += interval.low < 0.5 && interval.high > 0.5 ? 1 : 0;
  }
  EXPECT_NEAR(covered, 270, 16);
}

TEST(IntervalForMean, GoesOnWideningAtLevelsThatNoDrawsCouldShow) {
  Random random(Purpose::kSynth, {1});
  std::vector<double> values(27'000);
  std::ranges::generate(values, [&] { return random.Uniform(); });
  const auto reach = [&](double tail) { return Mean(values) - IntervalForMean(values, tail).low; };
  EXPECT_NEAR(reach(0.025), 1.96 * std::sqrt(1.0 / 12 / 27'000), 2e-4);
  EXPECT_NEAR(reach(1e-9) / reach(0.025), 5.998 / 1.96, 0.03);
}

}  // namespace
}  // namespace apex
