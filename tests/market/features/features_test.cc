#include "market/features/features.h"

#include <ta-lib/ta_libc.h>

#include <cmath>
#include <map>

#include "market/market.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

Strings TaFunctionNames() {
  Strings names;
  const auto append = [](const TA_FuncInfo* info, void* list) {
    static_cast<Strings*>(list)->emplace_back(info->name);
  };
  TA_ForEachFunc(append, &names);
  return names;
}

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

// Only the features that are assigned.
absl::StatusOr<FeatureTable> Table(const Bars& bars, Strings assignments) {
  assignments.insert(assignments.begin(), {"features.window=0", "features.horizons=[]",
                                           "features.days=0", "features.hours=0"});
  Settings settings = With(assignments);
  ABSL_ASSIGN_OR_RETURN(Market market, MarketOf(bars, settings));
  return market.features;
}

std::vector<float> Last(const FeatureTable& table) {
  std::vector<float> values;
  values.reserve(table.columns.size());
  for (const FeatureColumn& column : table.columns) values.push_back(column.values.back());
  return values;
}

Bars LastBars(Bars bars, int count) {
  bars.time.erase(bars.time.begin(), bars.time.end() - count);
  for (auto* column :
       {&bars.open, &bars.high, &bars.low, &bars.close, &bars.volume, &bars.adjustment}) {
    column->erase(column->begin(), column->end() - count);
  }
  return bars;
}

// Quotes from `first` on are divided by `ratio`, as after a split.
Bars Split(Bars bars, int first, double ratio) {
  for (int row = first; row < bars.size(); ++row) {
    for (auto* column : {&bars.open, &bars.high, &bars.low, &bars.close}) (*column)[row] /= ratio;
    bars.volume[row] *= ratio;
    if (first > 0) bars.adjustment[row] *= ratio;
  }
  return bars;
}

// The largest difference between the tables' last `rows`, in standard deviations of `a`.
double Distance(const FeatureTable& a, const FeatureTable& b, int rows) {
  double distance = 0;
  for (size_t i = 0; i < a.columns.size(); ++i) {
    const std::span all = std::span(a.columns[i].values).subspan(a.first_row);
    double mean = 0;
    double variance = 1e-12;
    for (const double value : all) mean += value / static_cast<double>(all.size());
    for (const double value : all)
      variance += std::pow(value - mean, 2) / static_cast<double>(all.size());
    for (int back = 1; back <= rows; ++back) {
      const double gap = all.end()[-back] - b.columns[i].values.end()[-back];
      distance = std::max(distance, std::abs(gap) / std::sqrt(variance));
    }
  }
  return distance;
}

void ExpectSound(const Bars& bars, const std::string& assignment, const FeatureTable& whole) {
  SCOPED_TRACE(assignment);
  const auto table = [&](const Bars& changed) { return Must(Table(changed, {assignment})); };
  for (const int count : {whole.first_row + 1, 1234}) {
    const FeatureTable part = table(FirstBars(bars, count));
    EXPECT_EQ(part.first_row, whole.first_row);
    for (size_t i = 0; i < part.columns.size(); ++i) {
      EXPECT_TRUE(std::ranges::equal(part.columns[i].values,
                                     std::span(whole.columns[i].values).first(count)));
    }
  }
  const int sound = bars.size() - whole.first_row;
  EXPECT_LT(Distance(whole, table(Split(bars, 1000, 3)), sound), 1e-3) << "a split";
  EXPECT_LT(Distance(whole, table(Split(bars, 0, 1e9)), sound), 1e-3) << "tiny prices";
  EXPECT_LT(Distance(whole, table(LastBars(bars, whole.first_row + 1)), 1), 0.1) << "a short file";

  Bars flawed = FirstBars(bars, 400);
  for (auto* column : {&flawed.open, &flawed.high, &flawed.low, &flawed.close}) {
    std::fill(column->begin() + 100, column->begin() + 300, 50);
  }
  std::fill(flawed.volume.begin() + 100, flawed.volume.begin() + 300, 0);
  flawed.close[0] = flawed.close[350] = -1;
  flawed.open[360] = flawed.high[361] = flawed.low[362] = 0;
  for (const FeatureColumn& column : table(flawed).columns) {
    EXPECT_TRUE(std::ranges::all_of(column.values, [](float x) { return std::abs(x) < 1e9; }));
  }
}

TEST(Features, EachIsCausalAndIndifferentToSplitsPriceLevelsAndTheFilesStart) {
  const Bars bars =
      Synthesize({.noise = Noise::kClustered, .bars = 1500, .seed = 7, .overnight = 0.2}).bars;
  for (const char* assignment :
       {"features.volatility=5,30", "features.range=3", "features.volume=3",
        "features.calendar=weekday,day,month",
        "features.indicators=EMA(50),BBANDS(20,1.5,2,EMA),APO(5,30,TEMA)"}) {
    ExpectSound(bars, assignment, Must(Table(bars, {assignment})));
  }
  Strings refused;
  for (const std::string& name : TaFunctionNames()) {
    const std::string assignment = "features.indicators=" + name;
    const absl::StatusOr<FeatureTable> whole = Table(bars, {assignment});
    if (whole.ok()) ExpectSound(bars, assignment, *whole);
    if (!whole.ok()) refused.push_back(name);
  }
  EXPECT_THAT(refused, testing::IsSupersetOf({"MAXINDEX", "MININDEX", "MINMAXINDEX", "SIN", "BETA",
                                              "LINEARREG_ANGLE"}));
  EXPECT_LT(5 * refused.size(), TaFunctionNames().size()) << testing::PrintToString(refused);
  for (const char* usual :
       {"RSI", "MACD", "ATR", "ADX", "OBV", "AD", "SAR", "KAMA", "STOCH", "MFI", "CCI"}) {
    EXPECT_THAT(refused, testing::Not(testing::Contains(usual)));
  }
}

TEST(Features, IndicatorsFollowTheirFormulas) {
  std::vector<double> closes(60, 10);
  closes.insert(closes.end(), {12, 11, 16});
  Bars bars = WeekdayBars(closes, closes);
  bars.volume.back() = 61;  // So that the mean of the last 60 is 2.
  const FeatureTable table =
      Must(Table(bars, {"features.indicators=sma(3), MOM(2),VAR(2),WILLR(3),OBV"}));
  EXPECT_THAT(Last(table),
              Pointwise(FloatNear(1e-6), {13.0 / 16 - 1, 4.0 / 16, 6.25 / 256, 0.0, 30.5}));
  EXPECT_EQ(table.columns[0].name, "SMA(3)");
  EXPECT_EQ(Must(Table(bars, {"features.indicators=MACD"})).columns[1].name,
            "MACD(12,26,9).macdsignal");
}

TEST(Features, ActivityFollowsItsFormulas) {
  std::vector<double> closes(60, 1);
  closes.insert(closes.end(), {std::exp(0.03), std::exp(-0.01)});
  Bars bars = WeekdayBars(closes, closes);
  bars.high.back() = closes.back() * 1.03;
  bars.low.back() = closes.back() * 0.99;
  bars.volume.back() = 61;
  const double volatility = std::sqrt((9 + 16) / 2.0) / 100;
  EXPECT_THAT(Last(Must(Table(bars, {"features.volatility=2", "features.range=1",
                                     "features.volume=1", "features.volatility_window=2"}))),
              Pointwise(FloatNear(1e-3), {std::log(volatility), std::log(1.03 / 0.99) / volatility,
                                          -0.5, std::log(31.5)}));
}

TEST(Features, TheCalendarIsTheTradingClocks) {
  // The last bar starts at 18:00 on Sunday 2000-01-02, and so opens Monday.
  const Bars bars = Synthesize({.bars = 24 + 19, .interval = kHour}).bars;
  EXPECT_THAT(Last(Must(Table(bars, {"features.calendar=hour,weekday"}))),
              Pointwise(FloatNear(1e-6), {-1, 0, 0, 0, 0, 0, 0, 0, 1}));
  EXPECT_THAT(Last(Must(Table(bars, {"features.calendar=hour,weekday", "data.day_start=18:00"}))),
              Pointwise(FloatNear(1e-6), {0, 1, 1, 0, 0, 0, 0, 0, 0}));
  // 2000-04-16 is half way through the fourth month.
  EXPECT_THAT(Last(Must(Table(Synthesize({.bars = 107}).bars, {"features.calendar=day,month"}))),
              Pointwise(FloatNear(1e-6), {0, -1, 1, 0}));
}

TEST(Features, AUsersGapsAreFilledFromThePastAlone) {
  Bars bars = Synthesize({.bars = 8, .interval = 12 * kHour}).bars;
  bars.user_columns = {{"Mine", {NAN, NAN, 3, NAN, NAN, NAN, 5, 0}}};
  const FeatureTable swing = Must(Table(bars, {"features.columns=Mine"}));
  EXPECT_EQ(swing.first_row, 2);
  EXPECT_THAT(swing.columns[0].values, ElementsAre(0, 0, 3, 3, 3, 3, 5, 0));
  EXPECT_THAT(
      Must(Table(bars, {"features.columns=Mine", "market.style=intraday"})).columns[0].values,
      ElementsAre(0, 3, 3, 0));
}

TEST(Features, RefusalsNameTheCause) {
  Bars bars = Synthesize({.bars = 3}).bars;
  bars.volume = bars.high = {0, 0, 0};
  bars.user_columns = {{"Mine", {NAN, NAN, NAN}}};
  const std::map<std::string, std::string> causes = {
      {"volume=1", "features.volume needs volumes"},
      {"range=1", "features.range needs highs"},
      {"calendar=hour", "decisions are 1 day apart"},
      {"columns=Mine", "\"Mine\", which holds no number"},
      {"indicators=OBV", "\"OBV\": it needs volumes"},
      {"indicators=BBAND", "did you mean BBANDS"},
      {"indicators=RSI(1)", "a whole number from 2 to 100000"},
      {"indicators=RSI(2.5)", "a whole number"},
      {"indicators=RSI(14,3)", "takes only Time Period"},
      {"indicators=RSI(14", "not closed"},
      {"indicators=MA(9,soft)", "one of SMA, EMA"},
      {"indicators=SMA(90000)", "limit of 20000 bars"},
      {"indicators=MAXINDEX", "the row at which a file starts"}};
  for (const auto& [assignment, cause] : causes) {
    Settings settings = With({"features." + assignment});
    EXPECT_THAT(MarketOf(bars, settings), IsBadInput(cause));
    settings = WithoutFeatures(settings);
    EXPECT_OK(MarketOf(bars, settings).status());
  }
}

}  // namespace
}  // namespace apex
