// Finds out whether a column knows more about later prices than any honest predictor does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "market/bars.h"

namespace apex {

// The evidence in words, if the column leaks. `values` has one for every row from `first` on.
// `starts` are the rows' starts on the trading clock, and `limit` is features.leak_limit.
std::optional<std::string> FindLeak(const Bars& rows, const std::vector<Time>& starts,
                                    const std::vector<double>& values, int first, double limit);

}  // namespace apex
