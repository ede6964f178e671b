// Where a bar stands in the day, the week, the month and the year: features.calendar.
#pragma once

#include "market/features/feature_table.h"

namespace apex {

// `starts` are the rows' starts on the trading clock, and `interval` is their usual distance.
absl::Status AddCalendar(const std::vector<Time>& starts, Time interval, const Settings& settings,
                         FeatureTable& table);

}  // namespace apex
