// Finds the quote of the moment, which vendors append to daily, weekly or monthly bars. It is no
// bar of its own, and an agent that took it for one would decide on a return that never happened.
#pragma once

#include <vector>

#include "market/bars.h"

namespace apex {

// In ascending order: each lone row that lies in the same day, week or month as the bar before it,
// and a last row that is stamped later in the day than the bars are.
std::vector<int> FindLiveQuotes(const Bars& bars);

}  // namespace apex
