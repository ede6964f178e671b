// equity.csv, trades.csv and votes.csv. They hold only times, numbers and our own words, so no cell
// can be a spreadsheet formula.
#pragma once

#include <filesystem>

#include "evaluation/out_of_sample.h"

namespace apex {

// There is no votes.csv where nothing voted.
absl::Status WriteCsvFiles(const std::filesystem::path& folder, const Bars& bars,
                           const TestRecord& record, const Track& buy_and_hold);

}  // namespace apex
