// Counts the looks taken at a test span. Try enough settings on one span and one will shine by
// luck.
//
// Each summary.json records its look. Runs in one parent folder are looks at the same span if
// their spans overlap and the prices of some symbol agree there. Runs that made the same trades are
// one look.
#pragma once

#include <filesystem>
#include <vector>

#include "evaluation/portfolio.h"
#include "evaluation/summary.h"

namespace apex {

// `sharpe` is yearly, and NaN if undefined.
Json RecordLook(const Portfolio& portfolio, const Tracks& tracks, double sharpe);

// The yearly Sharpe ratio of each other look at the span of `look`, in the folders beside `folder`.
std::vector<double> EarlierLooks(const std::filesystem::path& folder, const Portfolio& portfolio,
                                 const Json& look);

}  // namespace apex
