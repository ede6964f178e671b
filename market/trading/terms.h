// The columns of Prices that only some settings ask for: sizes, spreads, time and funding.
#pragma once

#include "common/settings/settings.h"
#include "market/bars.h"
#include "market/trading/prices.h"

namespace apex {

// For each row, sizing.volatility over the trailing volatility, within the leverage limit. It is 0
// until enough bars have moved to measure that.
std::vector<double> FullSizes(const Bars& bars, const Settings& settings);

// Refuses spreads and funding rates that cannot be in the units that the settings say.
absl::Status AddTerms(const Bars& bars, const Settings& settings, Prices& prices);

}  // namespace apex
