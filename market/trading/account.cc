#include "market/trading/account.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apex {

Rules::Rules(const Settings& settings)
    : actions(settings),
      fill(settings.market_fill.value_or(Fill::kNextOpen)),
      closes_daily(!actions.carries_positions()),
      capital(settings.market_capital),
      cost_rate(settings.market_cost_bps / 1e4),
      point_value(settings.market_point_value),
      contract_cost(settings.market_fee + settings.market_slippage * point_value),
      fractional_above(settings.market_fractional_above),
      borrow_rate(settings.market_borrow_rate),
      cash_rate(settings.market_cash_rate),
      max_leverage(
          settings.sizing_max_leverage.value_or(settings.sizing_volatility > 0 ? 1 : INFINITY)),
      rebalance(settings.sizing_rebalance) {}

Rules Rules::WithoutCosts() const {
  Rules rules = *this;
  rules.cost_rate = rules.contract_cost = 0;
  rules.pays_spread = false;
  return rules;
}

double Rules::InterestOver(double years) const {
  return cash_rate == 0 ? 0 : std::expm1(std::log1p(cash_rate) * years);
}

double Stance::OpenProfit(Price price) const {
  if (position == 0) return 0;
  const double change = price.adjusted() / entry - 1;
  return entry < 0 ? -change : change;  // A future's price may be negative.
}

double UnitsFor(const Rules& rules, const Order& order, double held, Price price) {
  if (order.weight == 0 || order.equity <= 0) return 0;
  if (rules.point_value > 0) return order.weight;
  const double money = std::abs(order.weight) * order.equity;
  double units = money / price.quoted;
  if ((order.weight > 0 || rules.closes_daily) && std::abs(order.weight) <= 1) {
    const double rate = rules.cost_rate + price.half_spread / price.quoted;
    const double affordable =
        (order.equity + rate * held * price.quoted) / (price.quoted * (1 + rate));
    units = std::clamp(affordable, 0.0, units);
  }
  if (price.quoted <= rules.fractional_above * money) units = std::floor(units);
  return std::copysign(units, order.weight);
}

void Account::TradeTo(double units, double equity, Price price) {
  const double before = Value(price);
  const double gain = before - state_.value;
  const double held = Units(price);
  state_.exposure = units * PointValue() / price.adjustment;
  state_.value = Value(price);

  const double traded = std::abs(state_.value - before);
  const double cost =
      traded * rules_->cost_rate +
      std::abs(units - held) * (rules_->contract_cost + price.half_spread * PointValue());
  state_.balance += gain - cost;

  Trade& trade = state_.open;
  trade.units = std::max(trade.units, std::abs(units));
  trade.turnover += traded / equity;
  trade.costs += cost;
  trade.cost_share += cost / equity;
  trade.profit += gain;
  if (held == 0 || units == 0) return;
  trade.resizing_share += cost / equity;
  running_costs_ += cost;
}

std::optional<Trade> Account::Execute(const Order& order, Price price, int row) {
  const double units = UnitsFor(*rules_, order, Units(price), price);
  std::optional<Trade> closed;
  if (state_.exposure != 0 && units * state_.exposure <= 0) {
    TradeTo(0, state_.equity, price);
    Trade& trade = closed.emplace(std::exchange(state_.open, {}));
    trade.exit_row = row;
    trade.exit_price = price.quoted;
    trade.profit -= trade.costs + trade.carry;
    state_.stance = {};
    state_.weight = 0;
  }
  if (units == 0) return closed;

  if (state_.exposure == 0) {
    state_.open = {.position = order.position,
                   .entry_row = row,
                   .entry_price = price.quoted,
                   .equity = order.equity};
  }
  TradeTo(units, order.equity, price);
  state_.stance = state_.stance.MovedTo(order.position, price);
  state_.weight = order.weight;
  state_.equity = order.equity;
  return closed;
}

void Account::Accrue(Price close, double years, double funding) {
  const double value = Value(close);
  // A future ties up no cash. A short's proceeds are cash.
  const double cash = Equity(close) - (rules_->point_value == 0 ? value : 0);
  const double borrowing = state_.exposure < 0 ? std::abs(value) * rules_->borrow_rate * years : 0;
  const double carry = borrowing + value * funding;
  state_.balance += cash * rules_->InterestOver(years) - carry;
  state_.open.carry += carry;
  running_costs_ += borrowing;
}

}  // namespace apex
