#include "learner/group_result.h"

#include <algorithm>


#include "common/epsilon.h"
#include "common/finite.h"
#include "common/packed.h"
#include "model/ensemble.h"

namespace apex {

AgentRecords RecordsOf(const std::vector<TrainedAgent>& agents) {
  AgentRecords records;
  for (const TrainedAgent& trained : agents) {
    proto::AgentRecord& record = *records.Add();
    record.set_diverged(trained.diverged);
    record.set_snapshots(Pack(trained.snapshots));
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
    TrainedAgent& trained =
        agents.emplace_back(TrainedAgent{group[agents.size()], record.diverged(), {}, {}});
    if (trained.diverged) continue;
    ABSL_ASSIGN_OR_RETURN(trained.snapshots, Unpack<float>(record.snapshots(), weights));
    ABSL_ASSIGN_OR_RETURN(trained.epochs, Unpack<EpochRecord>(record.epochs(), epochs));
    if (!AllFinite(trained.snapshots)) {
      return absl::DataLossError("a snapshot has a weight that is not finite");
    }
  }
  return agents;
}

ActorTotals::ActorTotals(const Settings& settings) {
  // A short run may give a slot no work, and so no report.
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
