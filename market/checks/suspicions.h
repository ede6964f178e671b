// What in a series may be the vendor's doing and not the market's. Each kind found gives one line.
#pragma once

#include <string>
#include <vector>

#include "market/bars.h"

namespace apex {

// What would distort a result on `span`: long gaps, jumps that look like splits, flat filler bars,
// and closes outside their bar's range.
std::vector<std::string> Suspicions(const Bars& bars, Span span);

// Those of the whole series, and opens that are missing or only repeat a close, which fills avoid.
std::vector<std::string> AllSuspicions(const Bars& bars);

}  // namespace apex
