// Counts what has been learned and who made the experience, and shows it on standard error: as a
// bar on a terminal, and otherwise as a line for every tenth. Thread-safe.
#pragma once

#include <memory>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "common/settings.h"
#include "evaluation/summary.h"
#include "proto/replay.pb.h"

namespace indicators {
class ProgressBar;
}

namespace apex {

class Progress {
 public:
  Progress(const Settings& settings, int agents);
  ~Progress();

  void AddRound(const proto::Batches& batches);

  // Fills in the summary's "actors", and the counts under "training".
  void Report(Json& summary);

 private:
  struct ActorTotals {
    double epsilon = NAN;  // As the actor reported it.
    int64_t transitions = 0;
    int64_t random_actions = 0;
  };

  const int64_t goal_;
  const absl::Time start_;
  absl::Mutex mutex_;
  int64_t samples_ ABSL_GUARDED_BY(mutex_) = 0;
  int shown_ ABSL_GUARDED_BY(mutex_) = 0;  // Per cent.
  std::vector<ActorTotals> actors_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<indicators::ProgressBar> bar_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace apex
