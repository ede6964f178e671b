// Has a workload's groups trained, by this learner's own threads and by any remote learners.
// Training begins when it is made, and this learner's threads stop when it is destroyed.
#pragma once

#include <memory>
#include <thread>

#include "learner/coordinator/coordinator_service.h"
#include "learner/service/learner_server.h"

namespace apex {

class Coordinator {
 public:
  // `server` must serve `service`, and both must outlive the coordinator. `message` holds the
  // queue's workload.
  Coordinator(LearnerServer& server, CoordinatorService& service,
              const std::shared_ptr<const proto::Workload>& message,
              const std::shared_ptr<GroupQueue>& queue, double checkpoint_seconds);

 private:
  std::jthread worker_;
};

}  // namespace apex
