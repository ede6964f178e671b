// A run before any training: the market, its walks and the plan. Bad input is refused here.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "market/market.h"
#include "market/plan.h"
#include "market/walks.h"

namespace apex {

struct Study {
  std::filesystem::path prices;
  Market market;
  std::vector<Walk> walks;  // With train.refit, the last has an empty test span.
  Plan plan;                // Its settings have the features' and the fill's auto values settled.
  std::string fill;         // In words.
  Time bar_interval = 0;    // Of the file, before the test.
};

absl::StatusOr<Study> PrepareStudy(const std::filesystem::path& prices, Settings settings);

}  // namespace apex
