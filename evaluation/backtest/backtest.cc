#include "evaluation/backtest/backtest.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apex {

Backtest::Backtest(const Simulator& simulator, Span span, Detail detail)
    : simulator_(simulator),
      account_(simulator.rules()),
      detail_(detail),
      equity_(simulator.rules().capital),
      last_row_(span.begin - 1) {
  track_.span = span;
  track_.capital = equity_;
  if (detail != Detail::kEverything) return;
  for (auto* column : {&track_.equity, &track_.target, &track_.position})
    column->reserve(span.size());
  for (auto* column : {&track_.weight, &track_.running_cost}) column->reserve(span.size());
}

void Backtest::Resume(const Account::State& account, const Pending& order, bool under_way) {
  account_ = Account(simulator_.rules(), account);
  pending_ = order;
  equity_ = track_.capital = account_.Equity(simulator_.Close(std::max(last_row_, 0)));
  under_way_ = under_way;
}

void Backtest::Keep(const std::optional<Trade>& trade) {
  if (trade && detail_ != Detail::kNothing) track_.trades.push_back(*trade);
}

void Backtest::Execute(double target, int decision_row, const Funds& funds) {
  const std::optional<Trade> trade = simulator_.Execute(account_, target, decision_row, funds);
  Keep(trade);
  if (!simulator_.rules().closes_daily) return;
  days_position_ = trade ? target : 0;
  days_weight_ = simulator_.WeightOf(days_position_, decision_row) * funds.share;
}

double Backtest::Arrive(int row) {
  if (under_way_ && simulator_.rules().fill != Fill::kNextOpen) simulator_.Accrue(account_, row);
  return account_.Equity(simulator_.Entry(row));
}

void Backtest::Settle(int row, const std::optional<double>& equity) {
  pending_.funds.equity = equity;
  if (simulator_.rules().fill != Fill::kClose) Execute(pending_.target, row - 1, pending_.funds);
  if (under_way_ && simulator_.rules().fill == Fill::kNextOpen) simulator_.Accrue(account_, row);
}

void Backtest::Decide(int row, double target, const Funds& funds, bool last) {
  const Rules& rules = simulator_.rules();
  if (rules.fill == Fill::kClose && !last) Execute(target, row, funds);
  pending_ = {target, funds};
  under_way_ = true;
  last_row_ = row;

  const double before = std::exchange(equity_, account_.Equity(simulator_.Close(row)));
  const double position = rules.closes_daily ? days_position_ : account_.position();
  track_.bars_held += position != 0 ? 1 : 0;
  if (detail_ == Detail::kEverything) {
    const double whole = rules.point_value > 0 ? rules.capital : funds.equity.value_or(before);
    track_.equity.push_back(equity_);
    track_.target.push_back(target);
    track_.position.push_back(position);
    track_.weight.push_back(
        static_cast<float>(rules.closes_daily ? days_weight_ : account_.state().weight));
    track_.running_cost.push_back(
        whole > 0 ? static_cast<float>(account_.TakeRunningCosts() / whole) : 0);
  }
  if (last || (!funds.equity && equity_ <= 0)) SellAll();
}

void Backtest::SellAll() {
  if (account_.position() == 0) return;
  const Price close = simulator_.Close(last_row_);
  Keep(account_.SellAll(close, last_row_));
  equity_ = account_.Equity(close);
  // An intraday record says what was held during the day, and that stays true.
  const bool swing = simulator_.rules().actions.carries_positions();
  track_.bars_held -= swing ? 1 : 0;
  if (track_.equity.empty()) return;
  track_.equity.back() = equity_;
  if (swing) track_.position.back() = 0;
}

Track RunBacktest(const Simulator& simulator, Span span, Policy policy) {
  const Rules& rules = simulator.rules();
  Backtest backtest(simulator, span);
  if (rules.actions.lead_rows() > 0) backtest.Place({policy(span.begin - 1, backtest.account())});
  for (int row = span.begin; row < span.end; ++row) {
    backtest.Arrive(row);
    backtest.Settle(row, std::nullopt);
    const bool rebalances = rules.RebalancesAfter(row - span.begin);
    backtest.Decide(row, policy(row, backtest.account()), {.rebalances = rebalances},
                    row + 1 == span.end);
  }
  return std::move(backtest).track();
}

std::vector<double> LogChanges(const Curve& curve) {
  std::vector<double> changes;
  changes.reserve(curve.equity.size());
  double before = curve.capital;
  for (const double equity : curve.equity) {
    const double now = std::max(equity, 1e-6 * curve.capital);
    changes.push_back(now == before ? 0 : std::log(now / before));
    before = now;
  }
  return changes;
}

}  // namespace apex
