// Has a plan's groups trained, by this learner's own threads and by any remote learners.
#pragma once

#include <memory>
#include <optional>
#include <thread>

#include "learner/coordinator/coordinator_service.h"
#include "learner/service/learner_server.h"

namespace apex {

// Training begins when it is made, and this learner's threads stop when it is destroyed.
class Coordinator {
 public:
  // `server` must serve `service`, and both must outlive the coordinator.
  Coordinator(LearnerServer& server, CoordinatorService& service,
              const std::shared_ptr<const Plan>& plan, std::shared_ptr<GroupQueue> queue,
              double checkpoint_seconds);

  bool done() const { return next_group_ == groups_; }

  // The next group's outcome, in the plan's order, or nothing if it does not come within a tick.
  absl::StatusOr<std::optional<GroupOutcome>> AwaitNext();

  // The restarts of roles that learners have reported since the last call.
  int TakeRestarts() { return queue_->TakeRestarts(); }

 private:
  std::shared_ptr<GroupQueue> queue_;
  int next_group_ = 0;
  int groups_;
  std::jthread worker_;
};

}  // namespace apex
