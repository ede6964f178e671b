// What in a series may be the vendor's doing and not the market's.
#pragma once

#include <string>
#include <vector>

#include "market/bars.h"

namespace apex {

// One line for each kind that is present: long gaps, jumps that look like splits, flat filler
// bars, opens that are missing or only repeat a close, and closes outside their bar's range.
std::vector<std::string> Suspicions(const Bars& bars);

}  // namespace apex
