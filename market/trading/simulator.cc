#include "market/trading/simulator.h"

#include <algorithm>
#include <cmath>

namespace apex {

std::optional<Trade> Simulator::Execute(Account& account, int target, int row) const {
  if (target == account.position()) return std::nullopt;
  const int fill_row = FillRow(row);
  const Price price = FillPrice(row);
  if (target != 0 && price.quoted == 0) return std::nullopt;  // The day has no open to enter at.
  std::optional<Trade> closed = account.MoveTo(target, price, fill_row);
  if (rules_->actions.carries_positions()) return closed;
  const double exit = (target > 0 ? prices_->long_exit : prices_->short_exit)[fill_row];
  return account.MoveTo(0, {exit, price.adjustment}, fill_row);
}

Simulator::Outcome Simulator::Step(Account& account, int target, int row) const {
  const double before = account.Equity(FillPrice(row));
  Execute(account, target, row);
  const bool intraday = !rules_->actions.carries_positions();
  const double after = account.Equity(intraday ? Close(row + 1) : FillPrice(row + 1));
  constexpr double kRuin = 0.01;  // A loss of everything has no logarithm.
  const double growth = before > 0 ? after / before : 0;
  return {std::log(std::max(growth, kRuin)), intraday || growth <= kRuin};
}

}  // namespace apex
