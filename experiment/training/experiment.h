// A run before any training: the markets, their walks, the tries and what has to be trained for
// them. Bad input is refused here.
#pragma once

#include <memory>
#include <vector>

#include "evaluation/backtest/portfolio.h"
#include "experiment/continuation.h"
#include "experiment/search/search_space.h"
#include "proto/plan.pb.h"
#include "rl/plan/workload.h"

namespace apex {

struct Experiment {
  // The plans that train one walk, with one for each try in each stage.
  struct Stages {
    Ints first;
    Ints final;  // Empty where the first stage trains in full.
  };

  Universe universe;
  std::vector<Walk> walks;  // With train.refit, the last has an empty test span.
  Bars calendar;            // That the walks are on. It may have a date more than the universe's.
  Span trained;             // The walks that this run trains.
  Time bar_interval = 0;    // Of the files, before the test.

  std::vector<Try> tries;
  std::vector<FeatureSet> features;  // For each try.

  std::shared_ptr<const proto::Workload> message;
  std::shared_ptr<const Workload> workload;  // Its tables lie in the message.
  std::vector<Stages> stages;                // For each trained walk.

  const Settings& settings() const { return universe.settings(); }
  bool searches() const { return !settings().search_over.empty(); }
};

// `walks` are those to train if the run goes on from another.
absl::StatusOr<Experiment> PrepareExperiment(std::vector<Bars> series, std::vector<Try> tries,
                                             std::optional<Span> walks = {});

// Over the walks' joined test spans. `experiment` must outlive it.
absl::StatusOr<Portfolio> PortfolioOf(const Experiment& experiment);

}  // namespace apex
