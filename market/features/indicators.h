// TA-Lib's functions as features: features.indicators.
//
// TA-Lib does not say whether an output is a price, a volume or a running total, nor how long it
// remembers its first bars. Each function is therefore tried on a made-up market first. Nothing
// of the user's prices goes into that trial.
#pragma once

#include "market/features/feature_table.h"

namespace apex {

absl::Status AddIndicators(const Bars& rows, const Settings& settings, FeatureTable& table);

}  // namespace apex
