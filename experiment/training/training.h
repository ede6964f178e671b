// The lead learner: reads the prices, has every group trained, tests, and writes the run folder.
#pragma once

#include <filesystem>
#include <functional>

#include "learner/service/learner_server.h"
#include "market/universe.h"

namespace apex {

struct TrainingOptions {
  Paths prices;  // A resumed run knows its own.
  std::filesystem::path out;
  bool resume = false;
  double checkpoint_seconds = kDefaultCheckpointSeconds;

  // The settings, given those to start from. A fault in them ends the run for every role.
  std::function<absl::StatusOr<Settings>(Settings)> load_settings;
};

absl::Status RunTraining(const LearnerOptions& learner_options, TrainingOptions options);

}  // namespace apex
