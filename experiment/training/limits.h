// Refuses, before any training, settings that could not be carried through.
#pragma once

#include "rl/plan/plan.h"

namespace apex {

absl::Status CheckModelSize(const Settings& settings, int market_inputs);

// `table_bytes` are those of all the run's tables.
absl::Status CheckMemory(const Settings& s, int market_inputs, size_t walks, double table_bytes);

}  // namespace apex
