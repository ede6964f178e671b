// The coordinator's books: which groups are waiting, in training or done. Learners take groups in
// order, and the coordinator reads their results in order. Checkpoints and results live in the
// store. Thread-safe.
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

namespace apex {

struct GroupOutcome {
  std::vector<TrainedAgent> agents;
  ActorReports actors;
};

class GroupQueue {
 public:
  // Groups whose results are in the store are done already.
  static absl::StatusOr<std::shared_ptr<GroupQueue>> Make(std::shared_ptr<const Plan> plan,
                                                          std::shared_ptr<CheckpointStore> store);
  GroupQueue(std::shared_ptr<const Plan> plan, std::shared_ptr<CheckpointStore> store);

  // The first group that is waiting, if one is within `wait`. The caller holds it until Release.
  std::optional<int> Take(absl::Duration wait);
  void Release(int group);

  // For a group that the caller holds. Its checkpoint is empty if it has none.
  absl::StatusOr<std::string> CheckpointOf(int group);

  // Refuses, and keeps nothing of, a report that does not fit the group.
  absl::Status Record(int group, proto::Report& report);

  // Ends every wait, now and later. AwaitOutcome then gives the error.
  void Close(const absl::Status& error);

  // Nothing if the group is not done within `wait`.
  absl::StatusOr<std::optional<GroupOutcome>> AwaitOutcome(int group, absl::Duration wait);

  // Those reported since the last call.
  int TakeRestarts();

 private:
  absl::StatusOr<GroupOutcome> Decode(int group, const proto::GroupResult& result) const;
  absl::StatusOr<std::optional<GroupOutcome>> Load(int group);
  void SetRounds(int group, int rounds, bool fresh) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Show() ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  const std::shared_ptr<const Plan> plan_;
  const std::shared_ptr<CheckpointStore> store_;
  absl::Mutex mutex_;
  std::set<int> waiting_ ABSL_GUARDED_BY(mutex_);
  std::set<int> done_ ABSL_GUARDED_BY(mutex_);
  std::set<int> unheard_ ABSL_GUARDED_BY(mutex_);  // Taken, with no report yet.
  std::vector<int> rounds_ ABSL_GUARDED_BY(mutex_);
  Progress progress_ ABSL_GUARDED_BY(mutex_);
  int restarts_ ABSL_GUARDED_BY(mutex_) = 0;
  std::optional<absl::Status> closed_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace apex
