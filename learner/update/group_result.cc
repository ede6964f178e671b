#include "learner/update/group_result.h"

#include <algorithm>

#include "common/finite.h"
#include "common/storage/packed.h"
#include "model/ensemble.h"
#include "rl/epsilon.h"
#include "rl/schedule.h"

namespace apex {

AgentRecords RecordsOf(const std::vector<TrainedAgent>& agents) {
  AgentRecords records;
  for (const TrainedAgent& trained : agents) {
    proto::AgentRecord& record = *records.Add();
    record.set_diverged(trained.diverged);
    record.set_snapshots(Pack(trained.snapshots));
    record.set_validation_loss(trained.validation_loss);
    record.set_epochs(Pack(trained.epochs));
  }
  return records;
}

absl::StatusOr<std::vector<TrainedAgent>> AgentsOf(const AgentRecords& records, const Plan& plan,
                                                   const Group& group, int epochs) {
  if (records.size() != std::ssize(group)) {
    return absl::DataLossError("a group's record has another number of agents");
  }
  const int64_t weights = ShapeOf(plan.settings, plan.features.Width(), group.front().side).Size() *
                          std::min(epochs, SnapshotsPerSeed(plan.settings));
  std::vector<TrainedAgent> agents;
  for (const proto::AgentRecord& record : records) {
    TrainedAgent& trained = agents.emplace_back(
        TrainedAgent{group[agents.size()], record.diverged(), {}, {}, record.validation_loss()});
    if (trained.diverged) continue;
    ABSL_ASSIGN_OR_RETURN(trained.snapshots, Unpack<float>(record.snapshots(), weights));
    ABSL_ASSIGN_OR_RETURN(trained.epochs, Unpack<EpochRecord>(record.epochs(), epochs));
    if (!AllFinite(trained.snapshots)) {
      return absl::DataLossError("a snapshot has a weight that is not finite");
    }
  }
  return agents;
}

absl::Status ValidateCheckpoint(const proto::GroupCheckpoint& checkpoint, const Plan& plan,
                                const Group& group) {
  const Schedule schedule(plan.settings);
  const int round = checkpoint.replay().round();
  const int lag = schedule.lag();
  const auto agents = std::ssize(group);
  const size_t weights = agents * sizeof(float) *
                         ShapeOf(plan.settings, plan.features.Width(), group.front().side).Size();
  if (round >= lag && round < schedule.rounds() && checkpoint.td_errors_size() == lag &&
      checkpoint.replay().drawn_size() == lag &&
      checkpoint.weights_size() == std::min(lag, schedule.rounds() - round) &&
      std::ranges::all_of(
          checkpoint.weights(), [&](auto& each) { return each.size() == weights; }) &&
      checkpoint.replay().tables_size() == agents && checkpoint.trainer().agents_size() == agents) {
    return absl::OkStatus();
  }
  return absl::DataLossError("a checkpoint does not fit its group");
}

ActorTotals::ActorTotals(const Settings& settings) {
  for (int slot = 0; slot < settings.train_actors; ++slot) {
    proto::ActorReport& total = *totals_.Add();
    total.set_slot(slot);
    total.set_epsilon(ActorEpsilon(slot, settings));
  }
}

void ActorTotals::Add(const ActorReports& reports) {
  // Unsigned, so that no report can overflow it.
  const auto sum = [](uint64_t a, uint64_t b) { return static_cast<int64_t>(a + b); };
  for (const proto::ActorReport& report : reports) {
    if (report.slot() < 0 || report.slot() >= totals_.size()) continue;
    proto::ActorReport& total = totals_[report.slot()];
    total.set_epsilon(report.epsilon());
    total.set_transitions(sum(total.transitions(), report.transitions()));
    total.set_random_actions(sum(total.random_actions(), report.random_actions()));
  }
}

}  // namespace apex
