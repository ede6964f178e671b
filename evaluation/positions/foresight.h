// Refuses a user's positions that were set with later prices than their own time's close.
#pragma once

#include <string>
#include <vector>

#include "market/universe.h"

namespace apex {

// `targets` has a value for each row of each market. Changes on `dates` are held against each of
// the next five bars' moves, and against the moves over the next week, month and quarter of bars.
// In a basket that is done for each symbol, for all together, and for their moves against each
// other.
//
// Returns why they may look ahead, where the changes are too few to be sure; otherwise nothing.
absl::StatusOr<std::string> CheckForesight(const Universe& universe, Span dates,
                                           const std::vector<std::vector<double>>& targets);

}  // namespace apex
