// Turns the rows of one symbol into numbers, in the order of time.
#pragma once

#include <array>
#include <vector>

#include "market/raw_series.h"
#include "market/reader/layout/layout.h"
#include "market/reader/time_column.h"

namespace apex {

inline constexpr std::array kPriceRoles = {ColumnRole::kClose, ColumnRole::kOpen, ColumnRole::kHigh,
                                           ColumnRole::kLow, ColumnRole::kAdjusted};

// A sheet, and what has been settled about it.
struct SeriesSource {
  const Sheet& sheet;
  const Layout& layout;
  const TimeColumn& times;
  Time last_time;  // Of any row.
  Decimal decimal;
  const Settings& settings;

  Time Instant(int row) const { return times.time[row] - times.utc_offset[row]; }
};

// Counts the rows that it drops.
absl::StatusOr<RawSeries> ReadSeries(const SeriesSource& source, std::vector<int> rows,
                                     DroppedRows& dropped);

}  // namespace apex
