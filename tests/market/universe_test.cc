#include "market/universe.h"

#include "rl/plan/plan_message.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

// Daily bars from day `first` of 2000, stamped `hour` hours into the day.
Bars Series(const std::string& symbol, int first, int count, int hour = 0) {
  Bars bars = Synthesize({.bars = count, .seed = symbol.front(), .overnight = 0.2}).bars;
  bars.symbol = symbol;
  for (Time& time : bars.time) time += first * kDay + hour * kHour;
  return bars;
}

TEST(Universe, ADayIsOneDateAtWhateverHourItIsStamped) {
  Settings settings;
  const Universe universe =
      Must(Universe::Make({Series("A", 0, 200), Series("B", 150, 100, 16)}, settings));
  EXPECT_EQ(universe.calendar.size(), 250);
  const Market& late = universe.markets[1];
  EXPECT_EQ(universe.RowsOn(late, {140, 160}, 0), Span(0, 10));
  EXPECT_EQ(universe.RowsOn(late, {140, 160}, 80).size(), 0);
  EXPECT_EQ(universe.DatesOf(late, {8, 10}, 140), Ints({18, 19}));
  EXPECT_EQ(universe.FirstDate(), 80);
}

TEST(Universe, RefusesMixedFrequenciesAndASymbolGivenTwice) {
  Settings settings;
  Bars hours = Synthesize({.bars = 50, .interval = kHour}).bars;
  hours.symbol = "H";
  EXPECT_THAT(Universe::Make({Series("A", 0, 200), hours}, settings),
              IsBadInput("H has bars 1 hour apart, and A 1 day"));
  const Scratch scratch;
  const fs::path file = scratch.Write("ACME.csv", ToCsv(Synthesize({.bars = 9})));
  EXPECT_THAT(ReadSymbols({file, file}, settings), IsBadInput("both hold ACME"));
}

TEST(Universe, EachSymbolHasItsOwnFill) {
  Settings settings;
  Bars stale = Series("B", 0, 200);
  std::fill_n(stale.open.begin(), 120, 0);
  const auto early = [](const Universe&) { return Span{0, 150}; };
  const Universe universe = Must(Universe::Make({Series("A", 0, 200), stale}, settings,
                                                {.dates_that_settle_the_fill = early}));
  EXPECT_THAT(universe.fill_note(), HasSubstr("next_close for B"));
  EXPECT_EQ(universe.markets[0].prices.entry, universe.markets[0].bars.open);
  EXPECT_EQ(universe.markets[1].prices.entry, universe.markets[1].bars.close);
  EXPECT_EQ(universe.settings().market_fill, std::nullopt);
}

TEST(Plan, ShowsEachSymbolsOwnObservationsAndSurvivesTheWire) {
  Settings settings = With({"features.weeks=2"});
  const Universe universe =
      Must(Universe::Make({Series("A", 0, 400), Series("B", 100, 300)}, settings));
  const Plan made = PlanOver(universe, {{{80, 250}, {250, 300}, {300, 400}}});
  const auto message = std::make_shared<proto::Workload>(ToProto(Workload({made, made})));
  EXPECT_EQ(message->arrays_size(), ToProto(Workload({made})).arrays_size());
  const Plan plan = Must(FromProto(message)).plans().back();
  ASSERT_EQ(plan.rows(), 300 + 200);
  const WalkData& data = plan.walks.at(0);
  ASSERT_EQ(data.symbols.size(), 2);
  EXPECT_EQ(data.symbols[1].rows, Span(300 + 80, 300 + 148));
  EXPECT_EQ(data.validation, std::vector<Span>({{250, 300}, {450, 500}}));
  EXPECT_TRUE(data.Holds(247, 248));
  EXPECT_FALSE(data.Holds(247, 380));
  EXPECT_FALSE(data.Holds(260, 260));
  for (int row = 80; row < 200; ++row) {
    EXPECT_EQ(Observer(plan.features, {}, 0).Raw(300 + row, {}),
              Observer(universe.markets[1].features, {}, 0).Raw(row, {}));
  }

  message->mutable_plans(0)->mutable_walks(0)->mutable_symbols(1)->mutable_rows()->set_end(499);
  EXPECT_TRUE(absl::IsDataLoss(FromProto(message).status()));
}

}  // namespace
}  // namespace apex
