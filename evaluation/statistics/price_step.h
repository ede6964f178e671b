// The smallest change that a file's prices can make: the market's tick, or the vendor's rounding.
// Rounded prices bounce between two steps, and a rule that trades the bounce earns up to half a
// step on each side without foreseeing anything.
#pragma once

#include <vector>

#include "market/bars.h"

namespace apex {

// One for each of `rows`, in quoted prices. It is measured among nearby bars, because ticks change
// over the years. Prices with many digits give a step near 0.
std::vector<double> PriceSteps(const Bars& bars, Span rows);

}  // namespace apex
