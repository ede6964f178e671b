// The ledger: order size, costs and profit. Training, validation and tests all keep their books
// here.
#pragma once

#include <cmath>
#include <optional>

#include "market/trading/action_space.h"

namespace apex {

struct Rules {
  explicit Rules(const Settings& settings);

  Rules WithoutCosts() const;

  ActionSpace actions;
  Fill fill;
  double capital;
  double cost_rate;         // Of a trade's value, per side.
  double point_value;       // 0 unless the market is a future.
  double contract_cost;     // Fee and slippage, in money per contract and side.
  double fractional_above;  // See market.fractional_above.
};

struct Price {
  double quoted;          // Decides how many units the money buys.
  double adjustment = 1;  // See Bars::adjustment.
};

// A finished round trip.
struct Trade {
  int position = 0;  // 1 or -1.
  double units = 0;
  int entry_row = 0;
  int exit_row = 0;
  double entry_price = 0;
  double exit_price = 0;
  double turnover = 0;  // The value bought and sold.
  double costs = 0;
  double profit = 0;  // After costs.
};

// All in or all out. Dividends are reinvested at no cost.
class Account {
 public:
  // `rules` must outlive the account.
  explicit Account(const Rules& rules) : rules_(&rules), balance_(rules.capital) {}

  int position() const { return open_.position; }
  int entry_row() const { return open_.entry_row; }

  double Equity(Price price) const;

  // The price's change since entry, as a fraction; 0 with no position.
  double OpenProfit(Price price) const;

  // Closes any position other than `target`, and then opens `target` unless the account is ruined
  // or cannot afford a unit. Returns the trade that it closed, if any.
  std::optional<Trade> MoveTo(int target, Price price, int row);

 private:
  void Open(int position, Price price, int row);
  Trade Close(Price price, int row);

  // The position's value at `price`, without its sign.
  double Value(Price price) const { return exposure_ * price.quoted * price.adjustment; }
  double Cost(double value) const {
    return std::abs(value) * rules_->cost_rate + rules_->contract_cost;
  }

  const Rules* rules_;
  double balance_;       // Equity without the open profit.
  double exposure_ = 0;  // Money per point of the adjusted price.
  double entry_value_ = 0;
  Trade open_;
};

}  // namespace apex
