// The baseline `random_timing`: the strategy's exposure and number of trades, at random times.
#pragma once

#include <vector>

#include "evaluation/backtest/ledger.h"
#include "evaluation/statistics/timing.h"

namespace apex {

// A middling draw, given the book and the decisions of each sleeve. A draw shuffles the lengths of
// the strategy's spells long, short and out, and starts them at a random row.
//
// Symbols move together, and so do positions in them, so with several a draw only delays them all
// alike. Each symbol also takes the next one's positions: how long a rule held a symbol depends on
// that symbol's returns, and over many symbols this would bias the baseline.
Strategy RandomBaseline(const Portfolio& portfolio, const Book& book,
                        const std::vector<const Decisions*>& symbols);

}  // namespace apex
