// A column of times. What one cell leaves open (day or month first, the century, an epoch's unit)
// is settled from the whole column, or refused.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "common/time.h"
#include "market/reader/sheet.h"

namespace apex {

inline constexpr Time kNoTime = std::numeric_limits<Time>::min();

struct TimeColumn {
  std::vector<Time> time;       // kNoTime where the cell is no time.
  std::vector<int> utc_offset;  // It orders the rows of a repeated hour, and moves no bar.
  std::string format;           // In words.
};

// `clock` is the column with the time of day, or -1.
absl::StatusOr<TimeColumn> ReadTimes(const Sheet& sheet, int column, int clock,
                                     const Settings& settings);

}  // namespace apex
