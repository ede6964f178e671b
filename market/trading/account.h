// The books of one symbol: order size, costs and profit. Training, validation, tests and paper
// trading all keep them here.
#pragma once

#include <optional>

#include "market/trading/action_space.h"

namespace apex {

struct Rules {
  explicit Rules(const Settings& settings);

  // Trades are free. Interest, borrowing and funding are still paid.
  Rules WithoutCosts() const;
  // Whether the decision that many bars after the first trades back to the wanted size.
  bool RebalancesAfter(int bars) const { return rebalance > 0 && bars % rebalance == 0; }
  // What a unit of cash earns in this time.
  double InterestOver(double years) const;

  ActionSpace actions;
  Fill fill;
  bool closes_daily;  // A position that is bought at a day's open is sold at its close.
  double capital;
  double cost_rate;  // Of a trade's value, per side.
  bool pays_spread = true;
  double point_value;       // 0 unless the market is a future.
  double contract_cost;     // Fee and slippage, in money per contract and side.
  double fractional_above;  // See market.fractional_above.
  double borrow_rate;
  double cash_rate;
  bool sized = true;  // Whether a position follows Prices::size.
  double max_leverage;
  int rebalance;  // See sizing.rebalance.
};

struct Price {
  double quoted;          // Decides how many units the money buys.
  double adjustment = 1;  // See Bars::adjustment.
  double half_spread = 0;

  double adjusted() const { return quoted * adjustment; }
};

// All of an account that a decision may depend on.
struct Stance {
  double position = 0;
  double entry = 0;  // The adjusted price at which the position took its side.

  Stance MovedTo(double target, Price price) const {
    return {target, target * position > 0 ? entry : price.adjusted()};
  }
  // The price's change since entry, as a fraction; 0 with no position.
  double OpenProfit(Price price) const;
};

struct Order {
  double position;  // As it was decided.
  double weight;    // The signed share of `equity` that it stands for, or of a futures contract.
  double equity;
};

// The signed units to hold after `order`, given those that are `held`. A long or an intraday
// position of at most the whole equity leaves room for its cost, so that it never borrows.
double UnitsFor(const Rules& rules, const Order& order, double held, Price price);

// A round trip, from taking a side to leaving it.
struct Trade {
  double position = 0;  // At entry.
  double units = 0;     // The most that were held.
  int entry_row = 0;
  int exit_row = 0;
  double entry_price = 0;
  double exit_price = 0;
  double equity = 0;    // Of the account, at entry.
  double turnover = 0;  // The value bought and sold, in units of the equity.
  double costs = 0;
  double cost_share = 0;      // The same in units of the equity.
  double resizing_share = 0;  // The part of that which was paid between entry and exit.
  double carry = 0;           // Paid for borrowing and funding.
  double profit = 0;          // After costs and carry.
};

// Dividends are reinvested at no cost, and a short pays them.
class Account {
 public:
  // Everything that has to be stored to go on with an account later.
  struct State {
    double balance = 0;   // Equity without the profit since the last order.
    double exposure = 0;  // Signed money per point of the adjusted price.
    double value = 0;     // Of the position, with its sign, at the last order.
    double weight = 0;    // Of the last order, as is the next.
    double equity = 0;
    Stance stance = {};
    Trade open = {};
  };

  // `rules` must outlive the account.
  explicit Account(const Rules& rules) : Account(rules, {.balance = rules.capital}) {}
  Account(const Rules& rules, const State& state) : rules_(&rules), state_(state) {}

  const State& state() const { return state_; }
  const Stance& stance() const { return state_.stance; }
  double position() const { return state_.stance.position; }
  double Equity(Price price) const { return state_.balance + (Value(price) - state_.value); }

  // Trades to the order's size. A side is not taken if the equity is gone, or buys no unit. Returns
  // the round trip that this finished, if any.
  std::optional<Trade> Execute(const Order& order, Price price, int row);
  std::optional<Trade> SellAll(Price price, int row) { return Execute({0, 0, 0}, price, row); }

  // Books the interest, borrowing and funding of a bar that lasted `years`.
  void Accrue(Price close, double years, double funding);

  // What was paid for resizing and borrowing since the last call.
  double TakeRunningCosts() { return std::exchange(running_costs_, 0); }

 private:
  double Value(Price price) const { return state_.exposure * price.quoted * price.adjustment; }
  // The money that one unit gains when the quoted price rises by 1.
  double PointValue() const { return rules_->point_value == 0 ? 1 : rules_->point_value; }
  double Units(Price price) const { return state_.exposure * price.adjustment / PointValue(); }

  void TradeTo(double units, double equity, Price price);

  const Rules* rules_;
  State state_;
  double running_costs_ = 0;
};

}  // namespace apex
