// The one statement of when and where orders fill. A decision is taken at a row's close.
#pragma once

#include <optional>

#include "market/features/feature_table.h"
#include "market/trading/account.h"
#include "market/trading/prices.h"

namespace apex {

class Simulator {
 public:
  // Both must outlive the simulator.
  Simulator(const Prices& prices, const Rules& rules) : prices_(&prices), rules_(&rules) {}

  const Rules& rules() const { return *rules_; }

  Price Close(int row) const { return {prices_->close[row], prices_->adjustment[row]}; }

  // What an agent sees of `account` at the row's close. Every earlier order has filled by then.
  AccountView View(const Account& account, int row) const {
    return {account.position(), static_cast<float>(account.OpenProfit(Close(row)))};
  }

  // The row on which a decision taken at `row` is filled.
  int FillRow(int row) const { return rules_->fill == Fill::kClose ? row : row + 1; }

  // Carries out the decision taken at `row`, and returns the trade that it finished, if any.
  // In intraday style that is the whole of the next day's trade.
  std::optional<Trade> Execute(Account& account, int target, int row) const;

  struct Outcome {
    double reward;
    bool terminal;  // The day is over or the account is ruined, so no later reward follows.
  };

  // Executes, and gives the log change of equity from just before this decision's fill to just
  // before the next one's. The rewards therefore sum to the log change of equity, and each holds
  // all that its decision earned and paid, whatever the fill. Reads up to row + kLookAhead.
  Outcome Step(Account& account, int target, int row) const;
  static constexpr int kLookAhead = 2;

 private:
  Price FillPrice(int row) const {
    return {prices_->entry[FillRow(row)], prices_->adjustment[FillRow(row)]};
  }

  const Prices* prices_;
  const Rules* rules_;
};

}  // namespace apex
