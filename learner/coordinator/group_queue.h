// Tracks which groups are waiting, in training or done. Learners take groups in order, and results
// are read in the same order. Checkpoints and results are kept in the store. Thread-safe.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "learner/coordinator/checkpoint_store.h"
#include "learner/coordinator/progress.h"
#include "learner/update/group_result.h"
#include "proto/coordinator.pb.h"
#include "rl/plan/workload.h"

namespace apex {

struct GroupOutcome {
  std::vector<TrainedAgent> agents;
  ActorReports actors;
};

class GroupQueue {
 public:
  // No group is trained until its plan is admitted. `samples` is the run's goal; see Progress.
  GroupQueue(std::shared_ptr<const Workload> workload, std::shared_ptr<CheckpointStore> store,
             int64_t samples);

  const Workload& workload() const { return *workload_; }

  // Lets a plan's groups be taken. Those whose results are in the store are done already.
  absl::Status Admit(int plan);

  // Takes the first waiting group, and waits up to `wait` for one. The caller holds it until
  // Release.
  std::optional<int> Take(absl::Duration wait);
  void Release(int group);

  // The latest checkpoint of a group that the caller holds, or an empty string if there is none.
  absl::StatusOr<std::string> CheckpointOf(int group);

  // Stores a report's progress, checkpoint or result. A report that does not fit the group is
  // refused, and changes nothing.
  absl::Status Record(int group, proto::Report& report);

  // Ends every wait, now and later. AwaitOutcome then gives the error.
  void Close(const absl::Status& error);

  // Nothing if the group is not done within `wait`.
  absl::StatusOr<std::optional<GroupOutcome>> AwaitOutcome(int group, absl::Duration wait);

  // The number of restarts that learners have reported since the last call.
  int TakeRestarts();

 private:
  absl::StatusOr<GroupOutcome> Decode(int group, const proto::GroupResult& result) const;
  absl::StatusOr<std::optional<GroupOutcome>> Load(int group);
  void SetRounds(int group, int rounds, bool fresh) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Show() ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  const std::shared_ptr<const Workload> workload_;
  const std::shared_ptr<CheckpointStore> store_;
  absl::Mutex mutex_;
  std::set<int> waiting_ ABSL_GUARDED_BY(mutex_);
  std::set<int> done_ ABSL_GUARDED_BY(mutex_);
  std::set<int> unheard_ ABSL_GUARDED_BY(mutex_);  // Taken, with no report yet.
  std::vector<int> rounds_ ABSL_GUARDED_BY(mutex_);
  Progress progress_ ABSL_GUARDED_BY(mutex_);
  size_t admitted_ ABSL_GUARDED_BY(mutex_) = 0;
  int restarts_ ABSL_GUARDED_BY(mutex_) = 0;
  std::optional<absl::Status> closed_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace apex
