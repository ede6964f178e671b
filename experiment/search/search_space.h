// The tries of a run. A run that searches nothing has one, with its own settings.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "evaluation/report/summary.h"

namespace apex {

struct Try {
  Settings settings;
  Json values;  // What it has for each searched setting, by name.
};

// Every combination of search.over, or search.tries of them, with the last setting changing
// fastest.
absl::StatusOr<std::vector<Try>> TriesOf(const Settings& settings);

// The settings with which price files must be read for all of the tries.
Settings ReadingFor(const std::vector<Try>& tries);

// How many tries train in full. The others stop after a short first stage.
int FinalistsOf(const std::vector<Try>& tries);

}  // namespace apex
