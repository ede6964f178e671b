// Stress tests, which remove the gains that faults in the prices could have given a strategy. An
// edge must survive all of them.
#pragma once

#include <span>

#include "evaluation/statistics/timing.h"
#include "market/market.h"

namespace apex {

// The decisions then earn the mean of the others' returns, which is worth nothing to timing.
void DropBars(std::span<const int> rows, Decisions& decisions);

// The same for returns that are extreme beside their neighbours, as bad quotes give.
void DropExtremeReturns(Decisions& decisions);

// Raises the cost of each side of a trade to half of the file's price step, where it is less,
// unless the step is tiny beside the volatility. Returns whether the step is that coarse anywhere.
bool ChargeHalfAStep(const Market& market, const Rules& rules, Decisions& decisions);

}  // namespace apex
