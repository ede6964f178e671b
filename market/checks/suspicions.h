// Bars that may be the vendor's doing and not the market's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "market/bars.h"

namespace apex {

struct Suspicion {
  std::string_view what;  // Such as "flat filler bars".
  std::vector<int> rows;  // In ascending order, and at least one.
};

// The bars of `span` that would distort a result: long gaps, flat filler bars, and prices outside
// their bar's range.
std::vector<Suspicion> SuspectBars(const Bars& bars, Span span);

// A remark for each kind of suspect bar in `span`, and one more if WhyUntradable finds a cause.
std::vector<Remark> Suspicions(const Bars& bars, Span span);

// Those of the whole series, and opens that are missing or only repeat a close, which fills avoid.
std::vector<Remark> AllSuspicions(const Bars& bars);

}  // namespace apex
