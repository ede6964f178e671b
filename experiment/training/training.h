// A training run from start to end: it reads the prices, has every group trained, tests each walk,
// and writes the run folder. The process that does this is the lead learner.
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
  // A file with a Continuation. The run then only trains those walks, and writes their models.
  std::filesystem::path continuation;
  double checkpoint_seconds = kDefaultCheckpointSeconds;

  // It is called once the roles can be told of a fault in the settings, which then ends them all.
  SettingsLoader load_settings;

  // These take text for the user: when training starts, and when the run folder is complete.
  std::function<void(std::string_view outline)> on_start;
  std::function<void(std::string_view results)> on_finish;
};

absl::Status RunTraining(const LearnerOptions& learner_options, TrainingOptions options);

}  // namespace apex
