// One attempt at a group: batches from the replay server, TD errors back to it, weights to the
// actors, and reports to the coordinator.
#pragma once

#include <functional>
#include <stop_token>

#include "learner/service/learner_server.h"
#include "proto/coordinator.pb.h"
#include "rl/plan/workload.h"

namespace apex {

// What a training thread is doing, and for how many ticks. Another thread counts them.
class Stall {
 public:
  enum class Doing : uint8_t { kNothing, kWaiting, kTraining };

  void Begin(Doing doing) {
    const absl::MutexLock lock(mutex_);
    state_ = {doing, 0};
  }

  std::pair<Doing, int> Tick() {
    const absl::MutexLock lock(mutex_);
    if (state_.first != Doing::kNothing) ++state_.second;
    return state_;
  }

 private:
  absl::Mutex mutex_;
  std::pair<Doing, int> state_ ABSL_GUARDED_BY(mutex_);
};

struct GroupLinks {
  const Workload& workload;
  LearnerServer& server;
  std::shared_ptr<grpc::Channel> replay;
  Stall& stall;
  std::function<absl::Status(proto::Report&)> report;  // The last has the result.
};

// Fails at once, wherever it is waiting, when `stop` is requested.
absl::Status RunGroup(proto::Task task, const GroupLinks& links, const std::stop_token& stop);

// Creates the learner's metrics, so that they read 0 before training starts.
void DeclareTrainingMetrics();

}  // namespace apex
