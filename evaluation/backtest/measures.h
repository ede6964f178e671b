// What a track achieved. docs/results.md defines each measure. An undefined one is NaN.
#pragma once

#include <string>
#include <vector>

#include "evaluation/backtest/ledger.h"

namespace apex {

// How a span's bars relate to years.
struct Yardstick {
  Yardstick(const Bars& bars, Span span, const Settings& settings);

  ActionSpace actions;
  double bars_per_year;   // From the time stamps.
  double risk_free_rate;  // Per bar.
};

// The simple return of each bar on which money could be made: in swing style, all but the first.
std::vector<double> BarReturns(const Curve& curve, const ActionSpace& actions);

// The same, less the risk-free rate; undefined for a ruined account.
std::vector<double> ExcessReturns(const Curve& curve, const Yardstick& yardstick);

// equity / its highest value so far - 1, at each row.
std::vector<double> Drawdowns(const Curve& curve);

// The simple return over `span`, which lies within the curve's.
double ReturnOver(const Curve& curve, Span span);

struct Measures {
  double final_equity;
  double profit;
  double total_return;
  double cagr;
  double volatility;
  double sharpe;
  double sortino;
  double multi_dqn_sortino;
  double max_drawdown;
  int max_drawdown_bars;
  double calmar;
  double exposure;
  double turnover;
  int trades;
  int wins;
  int losses;
  double win_rate;
  double profit_factor;
  double costs;
  double carry;
  double break_even_cost_bps;
};

Measures Measure(const Track& track, const Yardstick& yardstick);

// Counts and money are the parts' sums, and exposure is their mean.
Measures Measure(const Book& book, const Yardstick& yardstick);

}  // namespace apex
