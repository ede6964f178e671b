// Whether a strategy's timing earned more than holding its average exposure all along.
#pragma once

#include <cstdint>
#include <vector>

#include "evaluation/backtest.h"
#include "market/prices.h"

namespace apex {

// One entry for each decision of a track whose outcome lies inside its span. Returns and costs
// are shares of the equity.
struct Decisions {
  int first_row = 0;
  std::vector<int8_t> position;
  std::vector<double> long_return;  // What being long would have earned, before costs.
  std::vector<double> short_return;
  std::vector<double> cost;  // What the strategy paid.
};

Decisions ListDecisions(const Track& track, const Prices& prices, const Rules& rules);

// Each decision's part in the gain over holding the average long and short exposure at no cost:
//
//   (is long - share long) (long return - its mean) + the same for short - cost
//
// Centring the returns leaves the sum as it is, and keeps the market's drift out of the spread.
std::vector<double> TimingGains(const Decisions& decisions);

struct Interval {
  double low;
  double high;
};

// For the mean of `values`, by a circular block bootstrap, leaving `tail` of the draws on each
// side.
Interval BootstrapInterval(const std::vector<double>& values, double tail);

struct RandomTiming {
  double p_value;  // The share of draws that earn as much as the strategy, counting itself.
  double least_p_value;
  std::vector<std::vector<int8_t>> typical;  // Each symbol's positions in a middling draw.
};

// Each draw shuffles the lengths of the strategy's spells long, short and out, and starts the
// sequence at a random row. Exposure and the number of trades, and so costs, stay as they were.
//
// Symbols move together, and so do positions in them. Shuffling each by itself would make the draws
// too calm, so with several symbols a draw only turns them all by the same number of rows.
RandomTiming TestRandomTiming(const std::vector<Decisions>& symbols);

}  // namespace apex
