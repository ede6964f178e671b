// Turns the rows of one symbol into bars.
#pragma once

#include <array>
#include <vector>

#include "market/reader/layout.h"
#include "market/reader/price_file.h"
#include "market/reader/time_column.h"

namespace apex {

inline constexpr std::array kPriceRoles = {Role::kClose, Role::kOpen, Role::kHigh, Role::kLow,
                                           Role::kAdjusted};

// A sheet, and what has been settled about it.
struct SeriesSource {
  const Sheet& sheet;
  const Layout& layout;
  const TimeColumn& times;
  Decimal decimal;
  const Settings& settings;
};

// Counts in `file` the rows that it drops.
absl::StatusOr<Bars> ReadSeries(const SeriesSource& source, std::vector<int> rows, PriceFile& file);

}  // namespace apex
