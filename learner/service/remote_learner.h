// A remote learner trains groups from the coordinator's queue, and needs no disk.
#pragma once

#include <string>

#include "learner/service/learner_server.h"

namespace apex {

// Returns how the run ended.
absl::Status RunRemoteLearner(const LearnerOptions& options,
                              const std::string& coordinator_address);

}  // namespace apex
