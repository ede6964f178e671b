#include "evaluation/statistics/timing.h"

#include <algorithm>
#include <cmath>

#include "evaluation/statistics/statistics.h"

namespace apex {

Decisions ListDecisions(const Track& track, const Prices& prices, const Rules& rules) {
  const bool swing = rules.actions.carries_positions();
  Rules unit = rules.WithoutCosts();
  unit.sized = false;
  const Simulator simulator(prices, unit);
  const int last = track.span.end - 1;
  // Beyond what cash would have earned.
  const auto earned = [&](int position, int row) {
    Account account(unit);
    if (row + 1 < last || !swing) {
      Account cash(unit);
      return simulator.Growth(account, position, row) -
             (unit.cash_rate == 0 ? 1 : simulator.Growth(cash, 0, row));
    }
    simulator.Execute(account, position, row);  // The test ends before the next fill.
    return account.Equity(simulator.Close(last)) / rules.capital - 1;
  };

  Decisions decisions;
  decisions.first_row = rules.actions.DecisionRows(track.span).begin;
  const int first_fill = simulator.FillRow(decisions.first_row);
  const int count = last - decisions.first_row;
  const auto of_fills = [&](const std::vector<float>& column) {
    return std::span(column).subspan(first_fill - track.span.begin, count);
  };
  decisions.weight.assign(of_fills(track.weight).begin(), of_fills(track.weight).end());
  decisions.cost.assign(of_fills(track.running_cost).begin(), of_fills(track.running_cost).end());
  decisions.long_return.reserve(count);
  for (int row = decisions.first_row; row < last; ++row) {
    decisions.long_return.push_back(earned(1, row));
    if (!swing) decisions.short_return.push_back(earned(-1, row));
  }
  for (const Trade& trade : track.trades) {
    // A future's returns above are shares of the capital, since its size does not follow the
    // equity.
    const double scale = rules.point_value > 0 ? trade.equity / track.capital : 1;
    decisions.cost[std::min(trade.entry_row - first_fill, count - 1)] +=
        scale * (trade.cost_share - trade.resizing_share);
  }
  return decisions;
}

// The sum is regrouped by return. Each return then has a weight that was known before it, so
// without skill the terms are uncorrelated.
std::vector<double> TimingBets(const Decisions& decisions, int side) {
  const int count = decisions.size();
  std::vector<double> bets(count);
  double total = 0;
  double hedge = 0;  // Every bet so far, spread evenly over the returns from its own on.
  for (int i = 0; i < count; ++i) {
    const double weight = decisions.weight[i];
    const double held = side == 0 ? weight : std::max(side * weight, 0.0);
    total += held;
    const double bet = held - total / (i + 1);
    hedge += bet / (count - i);
    bets[i] = bet - hedge;
  }
  return bets;
}

// The bets add up to 0, so centring the returns changes no sum.
std::vector<double> TimingGains(const Decisions& decisions) {
  std::vector<double> gains(decisions.size());
  const auto add = [&](int side, const std::vector<double>& returns) {
    const double mean = Mean(returns);
    const std::vector<double> bets = TimingBets(decisions, side);
    for (size_t i = 0; i < gains.size(); ++i) gains[i] += bets[i] * (returns[i] - mean);
  };
  add(decisions.short_return.empty() ? 0 : 1, decisions.long_return);
  if (!decisions.short_return.empty()) add(-1, decisions.short_return);
  return gains;
}

}  // namespace apex
