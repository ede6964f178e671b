// Trains groups side by side, one on each thread, and hands their results over in group order.
#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "common/status.h"
#include "learner/snapshots.h"

namespace apex {

// The cores that this process may use, within its affinity and its container's quota.
int UsableCores();

class GroupQueue {
 public:
  using Result = absl::StatusOr<std::vector<TrainedAgent>>;
  using Work = std::function<Result(int group, const std::stop_token& stop)>;

  // Starts the threads. Destroying the queue asks them to stop, and waits for them.
  GroupQueue(int groups, int threads, Work work);
  ~GroupQueue();

  // Waits for the next group's agents, or for any group's failure.
  Result Next();

 private:
  void RunThread(const std::stop_token& stop);

  const int groups_;
  const Work work_;
  absl::Mutex mutex_;
  int started_ ABSL_GUARDED_BY(mutex_) = 0;
  int handed_over_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<int, std::vector<TrainedAgent>> finished_ ABSL_GUARDED_BY(mutex_);
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::jthread> threads_;
};

}  // namespace apex
