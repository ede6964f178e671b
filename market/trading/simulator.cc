#include "market/trading/simulator.h"

#include <algorithm>
#include <cmath>

namespace apex {
namespace {

constexpr double kRuin = 0.01;  // A loss of everything has no logarithm.

}  // namespace

double Simulator::WeightOf(double target, int row) const {
  if (!rules_->sized) return target;
  const double size = prices_->size.empty() ? 1 : prices_->size[std::max(row, 0)];
  return std::clamp(target * size, -rules_->max_leverage, rules_->max_leverage);
}

std::optional<Trade> Simulator::Execute(Account& account, double target, int row,
                                        Funds funds) const {
  if (target == account.position() && (!funds.rebalances || target == 0)) return std::nullopt;
  const int fill_row = FillRow(row);
  const Price price = Entry(fill_row);
  if (target != 0 && price.quoted == 0) return std::nullopt;  // The day has no open to enter at.
  const Order order{target, WeightOf(target, row) * funds.share,
                    funds.equity.value_or(account.Equity(price))};
  std::optional<Trade> closed = account.Execute(order, price, fill_row);
  if (!rules_->closes_daily) return closed;
  const double exit = (target > 0 ? prices_->long_exit : prices_->short_exit)[fill_row];
  return account.SellAll(PriceAt(exit, fill_row), fill_row);
}

double Simulator::Growth(Account& account, double target, int row, Funds funds) const {
  const double before = account.Equity(Entry(FillRow(row)));
  Execute(account, target, row, funds);
  Accrue(account, rules_->fill == Fill::kNextClose ? row + 2 : row + 1);
  const double after =
      account.Equity(rules_->closes_daily ? Close(row + 1) : Entry(FillRow(row + 1)));
  return std::max(before > 0 ? after / before : 0, kRuin);
}

Simulator::Outcome Simulator::Step(Account& account, double target, int row, Funds funds) const {
  const double growth = Growth(account, target, row, funds);
  return {std::log(growth), rules_->closes_daily || growth <= kRuin};
}

}  // namespace apex
