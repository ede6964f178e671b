// What a vendor has done to old prices since the journal last saw them.
#pragma once

#include <vector>

#include "experiment/paper/journal.h"

namespace apex {

struct Restatement {
  // What the adjusted prices have all been multiplied by, as after a dividend or a split. That
  // changes no return.
  double scale = 1;
  std::vector<Time> changed;  // Bars that have another return now, or have come or gone.
};

Restatement CompareWithSeen(const Bars& bars, const PaperState::Symbol& seen);

// Keeps the latest of the bars before the row `end`, for the next comparison.
void RememberBars(const Bars& bars, int end, PaperState::Symbol& seen);

}  // namespace apex
