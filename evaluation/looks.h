// Counts the looks taken at a test span. Try enough settings on one span and one will shine by
// luck.
//
// Each summary.json records its look. Runs in one parent folder are looks at the same span if
// their spans overlap and their prices agree there. Runs that made the same trades are one look.
#pragma once

#include <filesystem>
#include <vector>

#include "evaluation/backtest.h"
#include "evaluation/summary.h"

namespace apex {

// `sharpe` is yearly, and NaN if undefined.
Json RecordLook(const Bars& bars, const Track& track, double sharpe);

// The yearly Sharpe ratio of each other look at the span of `look`, in the folders beside `folder`.
std::vector<double> EarlierLooks(const std::filesystem::path& folder, const Bars& bars,
                                 const Json& look);

}  // namespace apex
