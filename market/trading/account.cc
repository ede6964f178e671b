#include "market/trading/account.h"

#include <cmath>
#include <utility>

namespace apex {

Rules::Rules(const Settings& settings)
    : actions(settings),
      fill(settings.market_fill.value_or(Fill::kNextOpen)),
      capital(settings.market_capital),
      cost_rate(settings.market_cost_bps / 1e4),
      point_value(settings.market_point_value),
      contract_cost(settings.market_fee + settings.market_slippage * point_value),
      fractional_above(settings.market_fractional_above) {}

Rules Rules::WithoutCosts() const {
  Rules rules = *this;
  rules.cost_rate = rules.contract_cost = 0;
  return rules;
}

double Account::Equity(Price price) const {
  return balance_ + open_.position * (Value(price) - entry_value_);
}

double Account::OpenProfit(Price price) const {
  if (open_.position == 0) return 0;
  const double change = Value(price) / entry_value_ - 1;
  return entry_value_ < 0 ? -change : change;  // A future's price may be negative.
}

std::optional<Trade> Account::MoveTo(int target, Price price, int row) {
  if (target == position()) return std::nullopt;
  std::optional<Trade> closed;
  if (position() != 0) closed = Close(price, row);
  if (target != 0) Open(target, price, row);
  return closed;
}

void Account::Open(int position, Price price, int row) {
  if (balance_ <= 0) return;
  double units = 1;
  if (rules_->point_value == 0) {
    units = balance_ / (price.quoted * (1 + rules_->cost_rate));  // Leaves room for the cost.
    if (price.quoted <= rules_->fractional_above * balance_) units = std::floor(units);
    if (units == 0) return;
  }
  exposure_ = (rules_->point_value == 0 ? units : rules_->point_value) / price.adjustment;
  entry_value_ = Value(price);
  open_ = {.position = position,
           .units = units,
           .entry_row = row,
           .entry_price = price.quoted,
           .costs = Cost(entry_value_)};
  balance_ -= open_.costs;
}

Trade Account::Close(Price price, int row) {
  Trade trade = std::exchange(open_, {});
  const double value = Value(price);
  const double gain = trade.position * (value - entry_value_);
  trade.exit_row = row;
  trade.exit_price = price.quoted;
  trade.turnover = std::abs(entry_value_) + std::abs(value);
  trade.costs += Cost(value);
  trade.profit = gain - trade.costs;
  balance_ += gain - Cost(value);
  return trade;
}

}  // namespace apex
