// How busy the market is: features.volatility, features.range and features.volume.
#pragma once

#include "market/features/feature_table.h"

namespace apex {

absl::Status AddActivity(const Bars& rows, const Settings& settings, FeatureTable& table);

}  // namespace apex
