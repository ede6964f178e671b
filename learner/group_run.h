// One attempt at a group: batches from the replay server, TD errors back to it, weights to the
// actors, and reports to the lead.
#pragma once

#include <atomic>
#include <functional>
#include <stop_token>

#include "learner/station.h"
#include "market/plan.h"
#include "proto/lead.pb.h"

namespace apex {

// The ticks for which a thread has been waiting for batches. Another thread counts them.
class Stall {
 public:
  void Begin() { ticks_ = 0; }
  void End() { ticks_ = -1; }

  // Returns the count.
  int Tick() {
    int ticks = ticks_;
    return ticks >= 0 && ticks_.compare_exchange_strong(ticks, ticks + 1) ? ticks + 1 : 0;
  }

 private:
  std::atomic<int> ticks_ = -1;
};

struct GroupLinks {
  const Plan& plan;
  Station& station;
  std::shared_ptr<grpc::Channel> replay;
  Stall& stall;
  std::function<absl::Status(proto::Report&)> report;  // The last has the result.
};

// Fails at once, wherever it is waiting, when `stop` is requested.
absl::Status RunGroup(proto::Task task, const GroupLinks& links, const std::stop_token& stop);

// Makes the learner's series, at 0.
void DeclareTrainingMetrics();

}  // namespace apex
