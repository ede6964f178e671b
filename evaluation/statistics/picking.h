// What a strategy earned by usually holding more of some symbols than of others.
//
// Timing leaves each symbol's usual weight out, and with it all credit for a lasting preference.
// Picking gives that back: it is the usual weight, less the mean of all symbols' usual weights on
// that date, times the return. Two things could make it look like skill, and both are allowed for:
//
// - The picks may just follow the market more closely than the rest. That part is hedged away.
// - Symbols may differ in their drift. A blind pick then gains or loses for as long as the test
//   lasts, so the number of symbols limits the evidence, however many dates there are.
#pragma once

#include <span>
#include <vector>

#include "evaluation/statistics/timing.h"

namespace apex {

struct DatedDecisions {
  const Decisions* decisions;
  std::span<const int> dates;  // Of the bar after each decision.
};

struct Picking {
  std::vector<double> gains;  // For each date up to the last.
  double luck = 0;            // The variance of their sum that comes from the symbols' drifts.
};

Picking MeasurePicking(std::span<const DatedDecisions> symbols);

}  // namespace apex
