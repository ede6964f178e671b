// The user's own columns as features: features.columns.
#pragma once

#include "market/features/feature_table.h"

namespace apex {

// `starts` are the rows' starts on the trading clock. Refuses a column that leaks.
absl::Status AddUserColumns(const Bars& rows, const std::vector<Time>& starts,
                            const Settings& settings, FeatureTable& table);

}  // namespace apex
