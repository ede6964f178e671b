// A run before any training: the markets, their walks and the plan. Bad input is refused here.
#pragma once

#include <memory>
#include <vector>

#include "evaluation/backtest/portfolio.h"
#include "rl/plan/plan.h"

namespace apex {

struct Experiment {
  Universe universe;
  std::vector<Walk> walks;  // With train.refit, the last has an empty test span.

  std::shared_ptr<const Plan> plan;

  Time bar_interval = 0;  // Of the files, before the test.
};

absl::StatusOr<Experiment> PrepareExperiment(std::vector<Bars> series, const Settings& given);

// Over the walks' joined test spans. `experiment` must outlive it.
absl::StatusOr<Portfolio> PortfolioOf(const Experiment& experiment);

}  // namespace apex
