// Markets with no edge in them, in which a careless verdict would find one.
#include <deque>
#include <numeric>

#include "common/random.h"
#include "evaluation/backtest/random_baseline.h"
#include "evaluation/positions/look_ahead.h"
#include "evaluation/statistics/verdict.h"
#include "market/features/features.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

constexpr int kHistory = 20;

// The target, given a symbol's bars, the row and what is held.
using Rule = std::function<int(const Bars&, int, int)>;

double Move(const Bars& bars, int row, int back) {
  return bars.close[row] / bars.close[row - back] - 1;
}

Rule BuysDips(int back) {
  return [=](const Bars& bars, int row, int) { return Move(bars, row, back) < 0 ? 1 : 0; };
}

Rule FollowsTrends(int back) {
  return [=](const Bars& bars, int row, int) { return Move(bars, row, back) > 0 ? 1 : 0; };
}

// It starts flat and seldom sells, so its exposure rises through a short test.
int BuysAndSeldomSells(const Bars& bars, int row, int held) {
  const double move = Move(bars, row, 1);
  return held == 1 ? static_cast<int>(move < 0.02) : static_cast<int>(move < -0.013);
}

struct Outcome {
  Verdict verdict;
  double lead_over_random;  // In total return.
};

Outcome Try(std::vector<Bars> series, const Rule& rule, const Strings& assignments = {}) {
  for (size_t i = 0; i < series.size(); ++i) series[i].symbol = absl::StrCat("S", i);
  Settings settings = With(assignments);
  const Universe universe = Must(Universe::Make(std::move(series), settings, {.features = false}));
  const Span dates{kHistory, universe.calendar.size()};
  const Portfolio portfolio = Must(Portfolio::Make(universe, dates));
  Ints held(portfolio.sleeves.size());
  const Strategy strategy{[&](size_t i, int row) {
    return held[i] = rule(portfolio.sleeves[i].market->bars, row, held[i]);
  }};
  const Book book = RunStrategy(portfolio, strategy, Detail::kEverything);
  const std::vector<Evidence> evidence = EvidenceOf(portfolio, book, 0);
  std::vector<const Decisions*> decisions;
  decisions.reserve(evidence.size());
  for (const Evidence& symbol : evidence) decisions.push_back(&symbol.decisions);
  const Book random =
      RunStrategy(portfolio, RandomBaseline(portfolio, book, decisions), Detail::kNothing);
  return {Judge(evidence, portfolio.sleeve_settings, {universe.calendar, dates, settings}, {}),
          (book.whole.equity.back() - random.whole.equity.back()) / settings.market_capital};
}

std::vector<Bars> Basket(int symbols, SynthOptions options) {
  std::vector<Bars> series;
  options.seed *= 1000;
  for (int i = 0; i < symbols; ++i, ++options.seed) series.push_back(Synthesize(options).bars);
  return series;
}

TEST(Baskets, NoRuleOnPastPricesGainsOrLosesOnRandomWalks) {
  constexpr int kMarkets = 300;
  for (const auto& [rule, drift] : {std::pair{BuysDips(10), 0.0},
                                    {FollowsTrends(10), 0.0},
                                    {Rule(BuysAndSeldomSells), 0.002}}) {
    int above = 0;
    int below = 0;
    int lucky = 0;
    int ahead_of_random = 0;
    for (int seed = 0; seed < kMarkets; ++seed) {
      const auto [verdict, lead] = Try(
          Basket(100,
                 {.pattern = Pattern::kNone, .bars = kHistory + 63, .seed = seed, .drift = drift}),
          rule, {"market.cost_bps=0", "market.fractional_above=0"});
      above += verdict.interval.low > 0 ? 1 : 0;
      lucky += verdict.p_value <= 0.025 ? 1 : 0;
      below += verdict.interval.high < 0 ? 1 : 0;
      ahead_of_random += lead > 0 ? 1 : 0;
    }
    EXPECT_LE(above, 15) << drift;
    EXPECT_LE(lucky, 15) << drift;
    EXPECT_LE(below, 15) << drift;
    EXPECT_NEAR(ahead_of_random, kMarkets / 2.0, 30) << drift;
  }
}

TEST(Baskets, AFaintPatternInManySymbolsIsFoundInAYear) {
  for (int seed = 0; seed < 5; ++seed) {
    const auto series = Basket(50, {.pattern = Pattern::kSlow, .bars = 300, .seed = seed});
    const Rule slow = [](const Bars& bars, int row, int) {
      return row >= 50 && Move(bars, row, 50) > 0 ? 1 : 0;
    };
    EXPECT_EQ(Try(series, slow).verdict.finding, Finding::kEdge) << seed;
  }
}

TEST(Baskets, OneBusySymbolDoesNotHideAConstantPolicy) {
  const Rule rule = [](const Bars& bars, int row, int) {
    return bars.symbol == "S0" ? row % 2 : 1;
  };
  EXPECT_TRUE(Try(Basket(100, {.pattern = Pattern::kNone, .bars = 200}), rule).verdict.constant);
  EXPECT_FALSE(Try(Basket(10, {.pattern = Pattern::kNone, .bars = 200}), rule).verdict.constant);
}

// Bars that open at the last close, after `damage` has changed the closes of a random walk.
Bars Damaged(int seed, int count, const std::function<void(std::vector<double>&)>& damage) {
  Bars bars = Synthesize({.pattern = Pattern::kNone, .bars = count, .seed = seed}).bars;
  damage(bars.close);
  for (int row = 0; row < count; ++row) {
    bars.open[row] = bars.close[std::max(0, row - 1)];
    bars.high[row] = std::max(bars.open[row], bars.close[row]);
    bars.low[row] = std::min(bars.open[row], bars.close[row]);
  }
  return bars;
}

void Smooth(std::vector<double>& closes) {
  for (size_t row = closes.size() - 1; row >= 2; --row) {
    closes[row] = std::reduce(&closes[row - 2], &closes[row] + 1) / 3;
  }
}

void Interpolate(std::vector<double>& closes) {
  for (size_t row = 1; row + 1 < closes.size(); row += 5) {
    closes[row] = (closes[row - 1] + closes[row + 1]) / 2;
  }
}

void MixSources(std::vector<double>& closes) {
  Random random(Purpose::kSynth, {7});
  for (double& close : closes) close *= 1 + 0.04 * random.Below(2);
}

void Misquote(std::vector<double>& closes) {
  for (size_t row = 50; row < closes.size(); row += 70) closes[row] *= 0.85;
}

void RoundCoarsely(std::vector<double>& closes) {
  for (double& close : closes) close = 1.5 * std::round(close / 1.5);
}

struct Trap {
  void (*damage)(std::vector<double>&);
  Rule exploit;
  const char* cause;
};

std::vector<Trap> Traps() {
  return {{Smooth, FollowsTrends(1), "smoothed"},
          {Interpolate, FollowsTrends(1), "interpolated"},
          {MixSources, BuysDips(1), "two sources"},
          {Misquote, BuysDips(1), "extreme bars"},
          {RoundCoarsely, BuysDips(1), "price step"}};
}

TEST(FaultyPrices, EarnAGainButNoEdgeAndTheCauseIsNamed) {
  for (const auto& [damage, exploit, cause] : Traps()) {
    for (int seed = 1; seed <= 3; ++seed) {
      const Verdict verdict = Try({Damaged(seed, 3000, damage)}, exploit).verdict;
      EXPECT_GT(verdict.interval.low, 0) << cause;
      EXPECT_EQ(verdict.finding, Finding::kInconclusive) << cause;
      EXPECT_THAT(verdict.reason, HasSubstr(cause));
    }
  }
}

TEST(FaultyPrices, InOneSymbolNeitherMakeABasketsEdgeNorVoidIt) {
  for (const auto& [damage, exploit, cause] : Traps()) {
    const Rule rule = [&](const Bars& bars, int row, int held) {
      return bars.symbol == "S3" ? exploit(bars, row, held) : FollowsTrends(1)(bars, row, held);
    };
    for (const Pattern pattern : {Pattern::kNone, Pattern::kLinear}) {
      std::vector<Bars> series = Basket(3, {.pattern = pattern, .bars = 3000});
      series.push_back(Damaged(1, 3000, damage));
      const Verdict verdict = Try(series, rule).verdict;
      EXPECT_EQ(verdict.finding == Finding::kEdge, pattern == Pattern::kLinear) << verdict.reason;
    }
  }
}

TEST(FaultyPrices, ShowInManyShortSeriesTogether) {
  std::vector<Bars> series;
  series.reserve(100);
  for (int seed = 0; seed < 100; ++seed) series.push_back(Damaged(seed, 90, Smooth));
  const Verdict verdict = Try(series, FollowsTrends(1)).verdict;
  EXPECT_EQ(verdict.finding, Finding::kInconclusive);
  EXPECT_THAT(verdict.reason, HasSubstr("smoothed"));
}

TEST(FaultyPrices, AGapAndFatTailsLeaveARealEdge) {
  Bars bars = Synthesize({.noise = Noise::kFatTailed, .bars = 3000}).bars;
  for (int row = 2000; row < bars.size(); ++row) bars.time[row] += 3 * kWeek;
  EXPECT_EQ(Try({bars}, FollowsTrends(1)).verdict.finding, Finding::kEdge);
}

TEST(LookAhead, IsFoundWithTheShiftThatMendsIt) {
  for (int seed = 1; seed <= 20; ++seed) {
    const SynthMarket market = Synthesize({.bars = 1000, .seed = seed, .overnight = 0.3});
    const Bars& bars = market.bars;
    const auto find = [&](const std::function<int(int)>& position_on) {
      std::vector<int> positions;
      std::vector<double> moves;
      for (int day = 30; day < 990; ++day) {
        positions.push_back(position_on(day));
        moves.push_back(bars.close[day] - bars.open[day]);
      }
      const LookAhead found = FindLookAhead(positions, moves, 0.4, 1);
      return found.strength == LookAhead::Strength::kNone ? 0 : found.rows;
    };
    const auto above_mean = [&](int row) {
      return 20 * bars.close[row] > std::reduce(&bars.close[row - 19], &bars.close[row] + 1) ? 1
                                                                                             : 0;
    };
    EXPECT_EQ(find([&](int day) { return above_mean(day + 1); }), 2);
    EXPECT_EQ(find(above_mean), 1);
    EXPECT_EQ(find([&](int day) { return above_mean(day - 1); }), 0);
    EXPECT_EQ(find([&](int day) { return market.best[day - 1]; }), 0);
  }
}

}  // namespace
}  // namespace apex
