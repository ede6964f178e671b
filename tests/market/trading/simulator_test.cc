#include "market/trading/simulator.h"

#include <cmath>

#include "common/random.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

struct Desk {
  Desk(const Bars& bars, const Strings& assignments)
      : settings(With(assignments)), market(Must(MarketOf(bars, settings))), rules(settings) {}

  Settings settings;
  Market market;
  Rules rules;
  Simulator simulator{market.prices, rules};
  Account account{rules};
};

Trade RoundTrip(Desk& desk, int buy_row, int sell_row) {
  desk.simulator.Execute(desk.account, 1, buy_row);
  return desk.simulator.Execute(desk.account, 0, sell_row).value_or(Trade{});
}

TEST(Simulator, EachFillUsesItsOwnPrice) {
  const Bars bars = WeekdayBars({100, 110, 120, 130}, {99, 105, 115, 125});
  for (const auto& [fill, entry, exit] :
       {std::tuple{"close", 100, 120}, {"next_open", 105, 125}, {"next_close", 110, 130}}) {
    Desk desk(bars, {std::string("market.fill=") + fill});
    const Trade trade = RoundTrip(desk, 0, 2);
    EXPECT_EQ(trade.entry_price, entry) << fill;
    EXPECT_EQ(trade.exit_price, exit) << fill;
  }
}

TEST(Simulator, BuysWholeUnitsWithRoomForTheCost) {
  Desk desk(WeekdayBars({100, 110}),
            {"market.fill=close", "market.capital=10000", "market.cost_bps=10"});
  const Trade trade = RoundTrip(desk, 0, 1);
  EXPECT_EQ(trade.units, 99);
  EXPECT_NEAR(trade.costs, 9.9 + 10.89, 1e-9);
  EXPECT_NEAR(trade.profit, 990 - 20.79, 1e-9);
}

TEST(Simulator, UnitsAreFractionalWhereOneIsMuchOfTheCapital) {
  const Bars bars = WeekdayBars({400, 440});
  Desk fractional(bars, {"market.fill=close", "market.capital=1000", "market.cost_bps=0"});
  EXPECT_EQ(RoundTrip(fractional, 0, 1).units, 2.5);
  Desk whole(bars, {"market.fill=close", "market.capital=1000", "market.fractional_above=1e9"});
  EXPECT_EQ(RoundTrip(whole, 0, 1).units, 2);
}

TEST(Simulator, ASplitIsNoLoss) {
  Bars bars = WeekdayBars({100, 50, 55});
  bars.adjustment = {1, 2, 2};
  Desk desk(bars, {"market.fill=close", "market.cost_bps=0"});
  const Trade trade = RoundTrip(desk, 0, 2);
  EXPECT_EQ(trade.units, 10'000);
  EXPECT_NEAR(trade.profit, 100'000, 1e-6);
}

// The oracle keeps cash and units, where the account keeps a balance and open profit.
TEST(Simulator, AgreesWithACashLedgerAndRewardsSumToTheLogChange) {
  const Bars bars = Synthesize({.bars = 600, .volatility = 0.03, .overnight = 0.4}).bars;
  for (const std::string fill : {"close", "next_open", "next_close"}) {
    Desk desk(bars, {"market.fill=" + fill, "market.cost_bps=35", "market.fractional_above=1e9"});
    const auto price = [&](int row) {
      return fill == "close" ? bars.close[row]
                             : (fill == "next_open" ? bars.open : bars.close)[row + 1];
    };
    Random random(Purpose::kActing, {7});
    double cash = 1e6;
    double units = 0;
    double rewards = 0;
    for (int row = 0; row < 598; ++row) {
      const int target = desk.rules.actions.TargetOf(Side::kSwing, random.Below(3),
                                                     static_cast<int>(desk.account.position()));
      rewards += desk.simulator.Step(desk.account, target, row).reward;
      if (target == 1 && units == 0) {
        units = std::floor(cash / (price(row) * 1.0035));
        cash -= units * price(row) * 1.0035;
      } else if (target == 0) {
        cash += std::exchange(units, 0) * price(row) * 0.9965;
      }
      ASSERT_GE(cash, 0);
      ASSERT_NEAR(desk.account.Equity({price(row + 1)}), cash + units * price(row + 1), 1e-5);
      ASSERT_NEAR(rewards, std::log((cash + units * price(row + 1)) / 1e6), 1e-9);
    }
  }
}

// The oracle keeps cash and units, and charges them bar by bar.
TEST(Simulator, KeepsItsInvariantsUnderRandomSizesShortsAndCarry) {
  Bars bars = Synthesize({.bars = 600, .volatility = 0.02}).bars;
  Random random(Purpose::kActing, {3});
  bars.user_columns = {{"spread", std::vector<double>(600)}, {"funding", std::vector<double>(600)}};
  std::ranges::generate(bars.user_columns[0].values, [&] { return 0.05 * random.Uniform(); });
  std::ranges::generate(bars.user_columns[1].values,
                        [&] { return 0.002 * (random.Uniform() - 0.4); });
  Desk desk(bars, {"market.fill=close", "market.cost_bps=10", "market.fractional_above=0",
                   "market.borrow_rate=0.3", "market.cash_rate=0.1", "market.spread_column=spread",
                   "market.funding_column=funding"});
  double cash = 1e6;
  double units = 0;
  double held = 0;
  double rewards = 0;
  for (int row = 0; row < 598; ++row) {
    const double target = random.Below(3) == 0 ? held : 0.5 * (random.Below(8) - 3);
    rewards += desk.simulator.Step(desk.account, target, row).reward;
    const double price = bars.close[row];
    const double unit_cost = 0.001 * price + bars.user_columns[0].values[row] / 2;
    if (target != std::exchange(held, target)) {
      double order = target * (cash + units * price) / price - units;
      if (target > 0 && target <= 1 && order > 0)
        order = std::min(order, cash / (price + unit_cost));
      cash -= order * price + std::abs(order) * unit_cost;
      units += order;
      ASSERT_TRUE(target > 1 || order <= 0 || cash > -1e-6);
    }
    const double value = units * bars.close[row + 1];
    cash += cash * (std::pow(1.1, 1 / 365.25) - 1) + std::min(value, 0.0) * 0.3 / 365.25 -
            value * bars.user_columns[1].values[row + 1];
    ASSERT_NEAR(desk.account.Equity({bars.close[row + 1]}), cash + value, 1e-4) << row;
    ASSERT_NEAR(rewards, std::log((cash + value) / 1e6), 1e-9);
  }
}

TEST(Sizing, GivesEachMarketTheWantedVolatilityFromPastBarsAlone) {
  for (const auto& [volatility, interval] :
       {std::pair{0.005, kDay}, {0.03, kDay}, {0.002, kHour}}) {
    const Bars bars = Synthesize({.pattern = Pattern::kNone,
                                  .noise = Noise::kClustered,
                                  .bars = 4000,
                                  .volatility = volatility,
                                  .interval = interval})
                          .bars;
    const Strings sizing = {"sizing.volatility=0.2", "sizing.max_leverage=20", "sizing.rebalance=1",
                            "market.cost_bps=0"};
    Desk desk(bars, sizing);
    double squares = 0;
    for (int row = 100; row < 3900; ++row)
      squares +=
          std::pow(desk.simulator.Step(desk.account, -1, row, {.rebalances = true}).reward, 2);
    EXPECT_NEAR(std::sqrt(squares / 3800 * kYear / static_cast<double>(interval)), 0.2, 0.02);
    EXPECT_TRUE(std::ranges::equal(Desk(FirstBars(bars, 500), sizing).market.prices.size,
                                   desk.market.prices.size.first(500)));
    EXPECT_EQ(std::ranges::max(Desk(bars, {"sizing.volatility=5"}).market.prices.size), 1);
  }
}

TEST(Simulator, FuturesTradeOneContractWithFeeAndSlippage) {
  Desk desk(WeekdayBars({100, 96}, {100, 102}),
            {"market.style=intraday", "market.point_value=50", "market.fee=2",
             "market.slippage=0.25", "market.cost_bps=0"});
  EXPECT_EQ(desk.simulator.Execute(desk.account, -1, 0).value_or(Trade{}).profit,
            6 * 50 - 2 * (2 + 12.5));
  EXPECT_EQ(desk.account.position(), 0);
}

TEST(Simulator, LongAndShortDaysCompound) {
  Desk desk(WeekdayBars({1, 110, 80}, {1, 100, 100}),
            {"market.style=intraday", "market.cost_bps=0"});
  desk.simulator.Execute(desk.account, 1, 0);
  desk.simulator.Execute(desk.account, -1, 1);
  EXPECT_NEAR(desk.account.Equity({1}), 1e6 * 1.1 * 1.2, 1e-6);
}

TEST(Simulator, ARuinedAccountStopsTrading) {
  Desk desk(WeekdayBars({100, 70, 200}, {100, 100, 70}),
            {"market.style=intraday", "market.point_value=50", "market.capital=1000"});
  EXPECT_TRUE(std::isfinite(desk.simulator.Step(desk.account, 1, 0).reward));
  EXPECT_FALSE(desk.simulator.Execute(desk.account, 1, 1).has_value());
}

TEST(StopLoss, FillsAtTheStopOrAtTheWorsePriceAfterAGap) {
  Bars hours = WeekdayBars({99, 97, 101, 99, 93, 101, 102, 108, 100},
                           {100, 99, 97, 100, 90, 93, 100, 107, 108});
  hours.low[1] = 94;
  for (int row = 0; row < 9; ++row)
    hours.time[row] = At("2020-01-06T09") + row / 3 * kDay + row % 3 * kHour;
  const Desk desk(hours, {"market.style=intraday", "market.stop_loss=0.05"});
  EXPECT_THAT(desk.market.prices.long_exit,
              testing::Pointwise(testing::DoubleEq(), {95.0, 90.0, 100.0}));
  EXPECT_THAT(desk.market.prices.short_exit,
              testing::Pointwise(testing::DoubleEq(), {101.0, 101.0, 107.0}));
}

}  // namespace
}  // namespace apex
