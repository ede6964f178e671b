// Finds days and months that were swapped wherever both fit, in a file that was sorted afterwards.
// Prices of later months then stand among earlier ones, and an agent would trade on them.
#pragma once

#include <optional>
#include <span>

#include "common/time.h"

namespace apex {

// `times` and `closes` are one symbol's bars, sorted by time. Gives a bar with a swapped date, from
// the first year whose prices run far more smoothly once the dates are swapped back.
std::optional<int> FindSwappedDate(std::span<const Time> times, std::span<const double> closes);

}  // namespace apex
