// Makes bars of a series' rows: drops those that are no bars, and refuses damage that cannot be
// mended.
#pragma once

#include "common/settings/settings.h"
#include "market/raw_series.h"

namespace apex {

// Damage to the whole series is an error. Damage to some bars is among their faults.
absl::Status CheckDamage(RawSeries& series, const Settings& settings, DroppedRows& dropped);

}  // namespace apex
