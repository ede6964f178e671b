// Turns a series' rows into bars. It drops rows that are not real bars, and refuses damage that it
// cannot repair.
#pragma once

#include "common/settings/settings.h"
#include "market/raw_series.h"

namespace apex {

// Damage to the whole series is an error. Damage to some bars is among their faults.
absl::Status CheckDamage(RawSeries& series, const Settings& settings, DroppedRows& dropped);

}  // namespace apex
