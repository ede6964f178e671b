#include "learner/coordinator/group_queue.h"

#include <algorithm>

#include "common/storage/run_layout.h"
#include "common/storage/serialize.h"
#include "model/ensemble.h"
#include "rl/schedule.h"

namespace apex {
namespace {

std::string CheckpointFile(int group) {
  return absl::StrCat(kGroupPrefix, group, kCheckpointEnding);
}
std::string ResultFile(int group) { return absl::StrCat(kGroupPrefix, group, kResultEnding); }

}  // namespace

GroupQueue::GroupQueue(std::shared_ptr<const Workload> workload,
                       std::shared_ptr<CheckpointStore> store, int64_t samples)
    : workload_(std::move(workload)),
      store_(std::move(store)),
      rounds_(workload_->groups()),
      progress_(samples) {}

absl::Status GroupQueue::Admit(int plan) {
  const Span groups = workload_->GroupsOf(plan);
  for (int group = groups.begin; group < groups.end; ++group) {
    ABSL_ASSIGN_OR_RETURN(const std::optional<GroupOutcome> outcome, Load(group));
    const absl::MutexLock lock(mutex_);
    ++admitted_;
    (outcome ? done_ : waiting_).insert(group);
    if (outcome) SetRounds(group, Schedule(workload_->PlanOf(group).settings).rounds(), false);
    Show();
  }
  return absl::OkStatus();
}

absl::StatusOr<GroupOutcome> GroupQueue::Decode(int group, const proto::GroupResult& result) const {
  const Plan& plan = workload_->PlanOf(group);
  ABSL_ASSIGN_OR_RETURN(
      std::vector<TrainedAgent> agents,
      AgentsOf(result.agents(), plan, workload_->GroupAt(group), Epochs(plan.settings)));
  return GroupOutcome{std::move(agents), result.actors()};
}

absl::StatusOr<std::optional<GroupOutcome>> GroupQueue::Load(int group) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<std::string> body, store_->Get(ResultFile(group)));
  proto::GroupResult result;
  if (!body || !result.ParseFromString(*body)) return std::nullopt;
  return Within(ResultFile(group), Decode(group, result));
}

void GroupQueue::SetRounds(int group, int rounds, bool fresh) {
  const Settings& settings = workload_->PlanOf(group).settings;
  const Schedule schedule(settings);
  const int updates = schedule.UpdatesBefore(rounds) -
                      schedule.UpdatesBefore(std::exchange(rounds_[group], rounds));
  progress_.Add(std::ssize(workload_->GroupAt(group)) * updates * settings.train_batch_size, fresh);
}

void GroupQueue::Show() {
  const size_t training = admitted_ - waiting_.size() - done_.size();
  for (const auto& [state, count] :
       {std::pair{"waiting", waiting_.size()}, {"training", training}, {"done", done_.size()}}) {
    GaugeNamed("apex_learner_groups", "The run's groups.", {{"state", state}})
        .Set(static_cast<double>(count));
  }
}

std::optional<int> GroupQueue::Take(absl::Duration wait) {
  const auto due = [this] {
    mutex_.AssertReaderHeld();
    return closed_ || !waiting_.empty();
  };
  const absl::MutexLock lock(mutex_);
  if (!mutex_.AwaitWithTimeout(absl::Condition(&due), wait) || closed_) return std::nullopt;
  const int group = waiting_.extract(waiting_.begin()).value();
  unheard_.insert(group);
  Show();
  return group;
}

void GroupQueue::Release(int group) {
  const absl::MutexLock lock(mutex_);
  if (!done_.contains(group)) waiting_.insert(group);
  Show();
}

absl::StatusOr<std::string> GroupQueue::CheckpointOf(int group) {
  ABSL_ASSIGN_OR_RETURN(std::optional<std::string> checkpoint, store_->Get(CheckpointFile(group)));
  return std::move(checkpoint).value_or("");
}

absl::Status GroupQueue::Record(int group, proto::Report& report) {
  constexpr int kMostRestarts = 1'000'000;
  if (report.rounds() < 0 ||
      report.rounds() > Schedule(workload_->PlanOf(group).settings).rounds() ||
      report.restarts() < 0 || report.restarts() > kMostRestarts) {
    return absl::OutOfRangeError("a report's counts are impossible");
  }
  if (report.has_result()) {
    ABSL_RETURN_IF_ERROR(Decode(group, report.result()).status());
    ABSL_ASSIGN_OR_RETURN(std::string result, Serialize(report.result(), "a group's result"));
    store_->Put(ResultFile(group), std::move(result), CheckpointFile(group));
  } else if (!report.checkpoint().empty()) {
    proto::GroupCheckpoint checkpoint;
    if (!checkpoint.ParseFromString(report.checkpoint())) checkpoint.Clear();
    ABSL_RETURN_IF_ERROR(
        ValidateCheckpoint(checkpoint, workload_->PlanOf(group), workload_->GroupAt(group)));
    store_->Put(CheckpointFile(group), std::move(*report.mutable_checkpoint()));
  }
  const absl::MutexLock lock(mutex_);
  if (closed_) return absl::AbortedError(closed_->message());
  restarts_ += report.restarts();
  // An attempt's first report says where it starts from.
  SetRounds(group, report.rounds(), unheard_.erase(group) == 0);
  if (report.has_result()) done_.insert(group);
  return absl::OkStatus();
}

void GroupQueue::Close(const absl::Status& error) {
  const absl::MutexLock lock(mutex_);
  if (!closed_) closed_ = error;
}

absl::StatusOr<std::optional<GroupOutcome>> GroupQueue::AwaitOutcome(int group,
                                                                     absl::Duration wait) {
  const auto due = [&] {
    mutex_.AssertReaderHeld();
    return closed_ || done_.contains(group);
  };
  ABSL_RETURN_IF_ERROR(store_->status());
  {
    const absl::MutexLock lock(mutex_);
    mutex_.AwaitWithTimeout(absl::Condition(&due), wait);
    if (closed_) return *closed_;
    if (!done_.contains(group)) return std::nullopt;
  }
  ABSL_ASSIGN_OR_RETURN(std::optional<GroupOutcome> outcome, Load(group));
  if (!outcome) return absl::DataLossError(ResultFile(group) + " has gone from the checkpoints");
  return outcome;
}

int GroupQueue::TakeRestarts() {
  const absl::MutexLock lock(mutex_);
  return std::exchange(restarts_, 0);
}

}  // namespace apex
