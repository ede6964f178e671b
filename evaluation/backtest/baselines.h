// Simple rules to hold a strategy against, through the same simulator and costs.
#pragma once

#include "evaluation/backtest/backtest.h"
#include "market/trading/prices.h"

namespace apex {

// Swing: buys on the first row's decision. Intraday: from the first open to the last close, held
// overnight, as in the Multi-DQN paper.
Track BuyAndHold(const Prices& prices, const Rules& rules, Span span);

// Long while the close is above the mean of the last 50, and otherwise out.
Track MovingAverage(const Prices& prices, const Rules& rules, Span span);

// The same target on every row. In intraday style, 1 is going long every day.
Track Constant(const Prices& prices, const Rules& rules, Span span, int target);

}  // namespace apex
