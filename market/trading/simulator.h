// The one statement of when and where orders fill. A decision is taken at a row's close.
#pragma once

#include <optional>

#include "market/features/feature_table.h"
#include "market/trading/account.h"
#include "market/trading/prices.h"

namespace apex {

// What an order is sized on.
struct Funds {
  std::optional<double> equity = {};  // Of a shared account. Otherwise it is the symbol's own.
  double share = 1;                   // Of that equity, which a full position stands for.
  bool rebalances = false;            // Whether an unchanged position is traded back to its size.
};

class Simulator {
 public:
  // Both must outlive the simulator.
  Simulator(const Prices& prices, const Rules& rules) : prices_(&prices), rules_(&rules) {}

  const Rules& rules() const { return *rules_; }

  Price Close(int row) const { return PriceAt(prices_->close[row], row); }
  // Where an order that fills on `row` does so.
  Price Entry(int row) const { return PriceAt(prices_->entry[row], row); }
  // The row on which a decision taken at `row` is filled.
  int FillRow(int row) const { return rules_->fill == Fill::kClose ? row : row + 1; }

  // What an agent sees at the row's close. Every earlier order has filled by then.
  AccountView View(const Stance& stance, int row) const {
    return {static_cast<float>(stance.position), static_cast<float>(stance.OpenProfit(Close(row)))};
  }

  // The signed share of its symbol's money that `target` stands for, when it is decided at `row`.
  double WeightOf(double target, int row) const;

  // Carries out the decision taken at `row`, and returns the trade that it finished, if any.
  // In intraday style that is the whole of the next day's trade.
  std::optional<Trade> Execute(Account& account, double target, int row, Funds funds = {}) const;

  // Charges the account for what it held during the bar of `row`.
  void Accrue(Account& account, int row) const {
    if (prices_->years.empty()) return;
    account.Accrue(Close(row), prices_->years[row],
                   prices_->funding.empty() ? 0 : prices_->funding[row]);
  }

  // Executes, and gives the growth of equity from just before this decision's fill to just before
  // the next one's. That holds all that the decision earned and paid, whatever the fill. Reads up
  // to row + kLookAhead.
  double Growth(Account& account, double target, int row, Funds funds = {}) const;
  static constexpr int kLookAhead = 2;

  struct Outcome {
    double reward;  // The log of the growth, so that rewards sum to the log change of equity.
    bool terminal;  // The day is over or the account is ruined, so no later reward follows.
  };
  Outcome Step(Account& account, double target, int row, Funds funds = {}) const;

 private:
  Price PriceAt(double quoted, int row) const {
    const bool pays = rules_->pays_spread && !prices_->half_spread.empty();
    return {quoted, prices_->AdjustmentAt(row), pays ? prices_->half_spread[row] : 0};
  }

  const Prices* prices_;
  const Rules* rules_;
};

}  // namespace apex
