// Simple rules to hold a strategy against, through the same simulator, sizing and costs. The
// portfolio must outlive each of them.
#pragma once

#include "evaluation/backtest/ledger.h"

namespace apex {

// All in, whatever the sizing. Swing: buys on the first row's decision. Intraday: from the first
// open to the last close, held overnight, as in the Multi-DQN paper.
Strategy BuyAndHold();

// The same target on every row. In intraday style, 1 is going long every day.
Strategy Constant(double target);

// Long while the close is above the mean of the last 50, and otherwise out.
Strategy MovingAverage(const Portfolio& portfolio);

// The sign of the last 250 bars' return, as far as the allowed positions go.
Strategy Momentum(const Portfolio& portfolio);

}  // namespace apex
