// Dates and times of day in one cell, taken apart. Which number is the day and which the month is
// a question for the whole column; see time_column.h.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "common/time.h"

namespace apex {

struct Clock {
  int seconds = 0;     // Since midnight.
  int utc_offset = 0;  // Seconds east of UTC, where the text gives it.

  bool operator==(const Clock&) const = default;
};

struct Stamp {
  // Year, month and day if `ordered`; otherwise in the order written.
  std::array<int, 3> fields{};
  bool ordered = false;
  bool short_year = false;  // The year has two digits.
  Clock clock;

  bool operator==(const Stamp&) const = default;
};

// 2020-01-31T09:30:00-05:00, 31.01.2020 09:30, Jan 31, 2020, 20200131 093000, 2020年1月31日, ...
std::optional<Stamp> ParseStamp(std::string_view cell);

// 09:30, 9:30:00.000 PM, 09-AM, 093000, each with an optional zone.
std::optional<Clock> ParseClock(std::string_view cell);

// Whether the cell is a date, or an epoch time after March 1973.
bool LooksLikeTime(std::string_view cell);

}  // namespace apex
