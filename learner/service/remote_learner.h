// A remote learner trains groups from the coordinator's queue, and needs no disk.
#pragma once

#include <string>

#include "learner/service/learner_server.h"
#include "proto/coordinator.pb.h"

namespace apex {

struct Admission {
  proto::Welcome welcome;
  std::shared_ptr<const proto::Workload> workload;
};

// Asks the lead once for its run.
absl::StatusOr<Admission> AskToJoin(const std::shared_ptr<grpc::Channel>& lead);

// Returns how the run ended.
absl::Status RunRemoteLearner(const LearnerOptions& options,
                              const std::string& coordinator_address);

}  // namespace apex
