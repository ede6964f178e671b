#include "market/market.h"

#include <cmath>

#include "market/walks.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

Bars Gapless(int count) {
  const Bars made = Synthesize({.bars = count}).bars;
  return WeekdayBars(made.close, made.open);
}

std::optional<Fill> SettledFill(const Bars& bars, const Strings& assignments = {}) {
  const auto all = [](const Universe& universe) { return universe.calendar.all(); };
  return Must(Universe::Make({bars}, With(assignments), {.dates_that_settle_the_fill = all}))
      .settings()
      .market_fill;
}

TEST(Fill, AvoidsOpensThatAreMissingOrRepeatACloseOvernight) {
  EXPECT_EQ(SettledFill(Gapless(300)), Fill::kNextClose);
  const std::vector<double> closes = Gapless(300).close;
  EXPECT_EQ(SettledFill(WeekdayBars(closes, std::vector<double>(300))), Fill::kNextClose);
  EXPECT_EQ(SettledFill(WeekdayBars(closes, closes)), Fill::kNextClose);
  EXPECT_EQ(SettledFill(WeekdayBars(closes)), std::nullopt);
}

TEST(Fill, TrustsAMarketThatNeverShutsAndAValueThatIsSet) {
  EXPECT_EQ(SettledFill(Synthesize({.bars = 300}).bars), std::nullopt);
  EXPECT_EQ(SettledFill(Synthesize({.bars = 300, .interval = kHour}).bars), std::nullopt);
  EXPECT_EQ(SettledFill(Gapless(300), {"market.fill=next_open"}), Fill::kNextOpen);
}

TEST(Fill, ByDefaultPassesOverASingleRepeatedOpen) {
  Settings settings;
  EXPECT_EQ(
      Must(MarketOf(WeekdayBars({100, 110, 120, 130}, {99, 100, 0, 125}), settings)).prices.entry,
      std::vector<double>({99, 110, 120, 125}));
}

TEST(Tradable, RefusesOpensThatCannotBeHad) {
  const auto check = [](const Bars& bars, const Strings& assignments) {
    Settings settings = With(assignments);
    return CheckTradable(Must(MarketOf(bars, settings)), bars.all(), settings);
  };
  EXPECT_THAT(check(Gapless(300), {"market.style=intraday"}), IsBadInput("only repeat a close"));
  EXPECT_OK(check(Gapless(300), {"market.style=intraday", "market.fill=next_open"}));
  EXPECT_THAT(check(WeekdayBars({1, 2}, {1, 0}), {"market.fill=next_open"}),
              IsBadInput("2020-01-07 has no open"));
}

std::vector<float> RawAt(const Market& market, int row) {
  return Observer(market.features, {}, 0).Raw(row, {});
}

TEST(Features, OnAPrefixEqualThoseOnTheWhole) {
  const Bars hours = Synthesize({.bars = 24 * 120, .overnight = 0.2, .interval = kHour}).bars;
  for (const char* style : {"market.style=swing", "market.style=intraday"}) {
    Settings settings = With({style, "features.hours=40", "features.days=20", "features.weeks=8",
                              "features.horizons=[30]"});
    const Market whole = Must(MarketOf(hours, settings));
    for (int day = 100; day < 120; ++day) {
      const int extra = settings.market_style == Style::kSwing ? day % 24 : 0;
      const Market part = Must(MarketOf(FirstBars(hours, 24 * day + extra), settings));
      const int last = part.bars.size() - 1;
      ASSERT_GE(last, part.features.first_row);
      EXPECT_EQ(RawAt(part, last), RawAt(whole, last)) << style << " " << day;
    }
  }
}

TEST(Features, ReturnsAreInTrailingVolatilities) {
  Settings settings =
      With({"features.window=2", "features.volatility_window=2", "features.horizons=[2]"});
  const Market market =
      Must(MarketOf(WeekdayBars({1, std::exp(0.03), std::exp(-0.01), std::exp(0.02)}), settings));
  const float volatility = std::sqrt((9 + 16) / 2.0F);
  EXPECT_EQ(market.features.first_row, 3);
  EXPECT_THAT(RawAt(market, 3),
              testing::Pointwise(testing::FloatNear(1e-6),
                                 {-4 / volatility, 3 / volatility, -1 / volatility}));
}

TEST(Features, AWeekIsSeenOnlyOnceFridayHasClosed) {
  Settings settings = With({"market.style=intraday", "features.window=0", "features.horizons=[]",
                            "features.days=1", "features.weeks=1"});
  const Market market = Must(MarketOf(
      WeekdayBars({1, 1, 1, 1, 110, 1, 1, 1, 60, 150}, {100, 1, 1, 1, 55, 200, 1, 1, 40, 100}),
      settings));
  EXPECT_EQ(market.features.first_row, 4);
  EXPECT_EQ(RawAt(market, 4), std::vector({1.0F, 0.1F}));
  EXPECT_EQ(RawAt(market, 8), std::vector({0.5F, 0.1F}));
  EXPECT_EQ(RawAt(market, 9), std::vector({0.5F, -0.25F}));
}

TEST(TradingDays, FollowTheDayStartAndTheStampsMeaning) {
  const Bars hours = Synthesize({.bars = 72, .interval = kHour}).bars;  // From 2000-01-01 00:00.
  const auto second_day = [&](const std::string& assignment) {
    Settings settings = With({"market.style=intraday", assignment});
    const Bars days = Must(MarketOf(hours, settings)).bars;
    const int row = days.RowAt(At("2000-01-02"));
    return std::pair(days.open[row], days.close[row]);
  };
  EXPECT_EQ(second_day("data.stamps=start"), std::pair(hours.open[24], hours.close[47]));
  EXPECT_EQ(second_day("data.stamps=end"), std::pair(hours.open[25], hours.close[48]));
  EXPECT_EQ(second_day("data.day_start=18:00"), std::pair(hours.open[18], hours.close[41]));
  EXPECT_EQ(second_day("data.day_start=06:00"), std::pair(hours.open[30], hours.close[53]));
}

absl::StatusOr<std::vector<Walk>> WalksFor(const Strings& assignments, int bars = 2000) {
  return PlanWalks(Synthesize({.bars = bars}).bars, 100, With(assignments));
}

TEST(Walks, WithoutDatesTheLastFifthIsTheTest) {
  const Walk walk = Must(WalksFor({})).at(0);
  EXPECT_EQ(walk.train, Span(100, 1300));
  EXPECT_EQ(walk.validation, Span(1300, 1600));
  EXPECT_EQ(walk.test, Span(1600, 2000));
}

TEST(Walks, DatesAreInclusiveAndOneSpanImpliesTheOther) {
  const Walk both =
      Must(WalksFor({"split.train=2001:2001-12-31", "split.test=2002-02:2002-02"})).at(0);
  EXPECT_EQ(Span(both.train.begin, both.validation.end), Span(366, 731));
  EXPECT_EQ(both.test, Span(762, 790));
  EXPECT_EQ(Must(WalksFor({"split.train=:2001"})).at(0).test, Span(731, 2000));
  EXPECT_EQ(Must(WalksFor({"split.test=2002:"})).at(0).validation.end, 731);
}

TEST(Walks, RefusalsNameTheCause) {
  EXPECT_THAT(WalksFor({"split.train=2000:2002-01-01", "split.test=2002:2003"}),
              IsBadInput("overlap"));
  EXPECT_THAT(WalksFor({"split.train=2003:2004", "split.test=2001:2001"}),
              IsBadInput("wrong order"));
  EXPECT_THAT(WalksFor({"split.test=2030:2031"}),
              IsBadInput("is empty: the file runs from 2000-01-01"));
  EXPECT_THAT(WalksFor({"split.test=2003:2002"}), IsBadInput("ends before it begins"));
  EXPECT_THAT(WalksFor({"split.test=2002-02-30:"}), IsBadInput("must be two dates"));
  EXPECT_THAT(WalksFor({"walk.mode=rolling", "split.train=2000:2002", "split.test=2004:"}),
              IsBadInput("leave its end empty"));
  EXPECT_THAT(WalksFor({}, 150), IsBadInput("too few bars"));
  EXPECT_THAT(WalksFor({"split.train=2000:2010"}), IsBadInput("too few bars to test"));
}

TEST(Walks, TestSpansTileAndFollowTheirTraining) {
  for (const std::string mode : {"rolling", "expanding"}) {
    const auto walks =
        Must(WalksFor({"walk.mode=" + mode, "walk.train_days=500", "walk.validation_days=100"}));
    ASSERT_EQ(walks.size(), 8);
    for (int i = 0; i < 8; ++i) {
      EXPECT_EQ(walks[i].train, Span(100 + (mode == "rolling" ? 180 * i : 0), 600 + 180 * i));
      EXPECT_EQ(walks[i].validation, Span(600 + 180 * i, 700 + 180 * i));
      EXPECT_EQ(walks[i].test, Span(700 + 180 * i, std::min(2000, 880 + 180 * i)));
    }
  }
}

TEST(WalkData, TakesTheTrainingMeanOffLevelsAlone) {
  Settings settings;
  Market market = Must(MarketOf(Synthesize({.bars = 7}).bars, settings));
  const std::vector<float> values = {0, 47, 53, 47, 53, 900, 900};
  market.features.columns = {{"level", 1, values, {}, 1, true}, {"change", 1, values, {}}};
  const Scaling scaling = FitWalkData(market, {{1, 5}}, settings).scaling;
  EXPECT_THAT(scaling.offsets, testing::ElementsAre(50, 0, 0));
  EXPECT_FLOAT_EQ(scaling.scales[0], 1 / 3.0F);
  EXPECT_FLOAT_EQ(scaling.scales[1], 1 / std::hypot(50.0F, 3.0F));
}

TEST(WalkData, DoesNotChangeWithLaterBars) {
  Bars bars = Synthesize({.bars = 600}).bars;
  const auto fit = [&] {
    Settings settings = With({"features.weeks=2", "market.cost_bps=20"});
    const WalkData data = FitWalkData(Must(MarketOf(bars, settings)), {{200, 400}}, settings);
    return std::tuple(data.scaling.scales, data.symbols.at(0).volatility, data.discount);
  };
  const auto before = fit();
  for (int row = 400; row < 600; ++row) bars.open[row] = bars.close[row] = row;
  EXPECT_EQ(fit(), before);
  bars.close[399] *= 1.5;
  EXPECT_NE(fit(), before);
}

}  // namespace
}  // namespace apex
