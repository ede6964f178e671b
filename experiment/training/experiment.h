// A run before any training: the markets, their walks and the plan. Bad input is refused here.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "evaluation/backtest/portfolio.h"
#include "rl/plan/plan.h"

namespace apex {

struct Experiment {
  Universe universe;
  std::vector<Walk> walks;  // With train.refit, the last has an empty test span.

  // Its settings have the features' and the fill's auto values settled.
  std::shared_ptr<const Plan> plan;

  std::string fill;       // In words.
  Time bar_interval = 0;  // Of the files, before the test.
};

absl::StatusOr<Experiment> PrepareExperiment(std::vector<Bars> series, Settings settings);

// Over the walks' joined test spans. `experiment` must outlive it.
absl::StatusOr<Portfolio> PortfolioOf(const Experiment& experiment);

}  // namespace apex
