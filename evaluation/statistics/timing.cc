#include "evaluation/statistics/timing.h"

#include <algorithm>
#include <cmath>

#include "evaluation/statistics/statistics.h"

namespace apex {

Decisions ListDecisions(const Track& track, const Prices& prices, const Rules& rules) {
  const bool swing = rules.actions.carries_positions();
  const Rules costless = rules.WithoutCosts();
  const Simulator simulator(prices, costless);
  const int last = track.span.end - 1;
  const auto earned = [&](int position, int row) {
    Account account(costless);
    if (row + 1 < last || !swing) return std::expm1(simulator.Step(account, position, row).reward);
    simulator.Execute(account, position, row);  // The test ends before the next fill.
    return account.Equity(simulator.Close(last)) / rules.capital - 1;
  };
  Decisions decisions;
  decisions.first_row = rules.actions.DecisionRows(track.span).begin;
  for (int row = decisions.first_row; row < last; ++row) {
    // A swing position that is bought on the last bar is sold again before that bar is recorded.
    const bool sold = swing && simulator.FillRow(row) == last;
    decisions.position.push_back(sold ? track.target[row - track.span.begin]
                                      : track.position[simulator.FillRow(row) - track.span.begin]);
    decisions.long_return.push_back(earned(1, row));
    decisions.short_return.push_back(rules.actions.may_go_short() ? earned(-1, row) : 0);
  }
  decisions.cost.resize(decisions.position.size());
  double equity = track.capital;
  for (const Trade& trade : track.trades) {
    // A future's returns above are shares of the capital, since its size does not follow the
    // equity.
    decisions.cost[std::min(trade.entry_row - simulator.FillRow(decisions.first_row),
                            decisions.size() - 1)] +=
        trade.costs / (rules.point_value > 0 ? track.capital : equity);
    equity += trade.profit;
  }
  return decisions;
}

// The sum is regrouped by return. Each return then has a weight that was known before it, so
// without skill the terms are uncorrelated. The weights add up to 0, so centring the returns
// changes no sum.
std::vector<double> TimingGains(const Decisions& decisions) {
  const int count = decisions.size();
  std::vector<double> gains(count);
  for (const int side : {1, -1}) {
    const std::vector<double>& returns = side > 0 ? decisions.long_return : decisions.short_return;
    const double mean = Mean(returns);
    double times_held = 0;
    double hedge = 0;  // Every bet so far, spread evenly over the returns from its own on.
    for (int i = 0; i < count; ++i) {
      const double held = decisions.position[i] == side ? 1 : 0;
      times_held += held;
      const double bet = held - times_held / (i + 1);
      hedge += bet / (count - i);
      gains[i] += (bet - hedge) * (returns[i] - mean);
    }
  }
  return gains;
}

}  // namespace apex
