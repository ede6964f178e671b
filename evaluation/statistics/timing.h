// What a strategy's timing earned, apart from what the market gave to anyone who held it.
#pragma once

#include <cstdint>
#include <vector>

#include "evaluation/backtest/backtest.h"
#include "market/trading/prices.h"

namespace apex {

// One entry for each decision of a track that was filled inside its span. Returns and costs are
// shares of the equity.
struct Decisions {
  int first_row = 0;
  std::vector<float> weight;         // The signed share of the account that was in the symbol.
  std::vector<double> long_return;   // What being long would have earned, before costs.
  std::vector<double> short_return;  // Empty in swing style, where it is the opposite.
  std::vector<double> cost;          // What the strategy paid, for trades and for borrowing.

  int size() const { return static_cast<int>(weight.size()); }
};

Decisions ListDecisions(const Track& track, const Prices& prices, const Rules& rules);

// The part of each decision's weight on one side that counts as timing; see TimingGains. Side 0
// takes the weights with their signs.
std::vector<double> TimingBets(const Decisions& decisions, int side);

// Each decision's part in the timing gain, before costs. For the long and the short side, they sum
// to
//
//   (position - the mean position so far) x (return - the mean return from here on)
//
// A rule that looks at past prices makes later positions depend on earlier returns. A mean of
// either over the whole span would therefore credit a dip buyer, and fault a trend follower, on a
// random walk. These two means pair no position with a return that it has seen. The second also
// removes any steady drift exactly.
std::vector<double> TimingGains(const Decisions& decisions);

}  // namespace apex
