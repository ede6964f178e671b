// A learner's training threads, one for each usable core. Each takes a group from the coordinator,
// trains it, and takes the next. An attempt that loses a peer is dropped, and its group goes back.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "learner/service/learner_server.h"
#include "rl/plan/workload.h"

namespace apex {

using CoordinatorDialer =
    std::function<absl::StatusOr<std::shared_ptr<grpc::Channel>>(const std::stop_token&)>;

// Returns how the coordinator says that the run ended, or this learner's own failure, or OK on
// `stop`.
absl::Status RunWorker(const Workload& workload, LearnerServer& server,
                       const CoordinatorDialer& dial_coordinator, const std::stop_token& stop);

}  // namespace apex
