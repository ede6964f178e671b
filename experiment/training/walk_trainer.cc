#include "experiment/training/walk_trainer.h"

#include <numeric>
#include <set>

#include "common/log.h"
#include "common/rpc/role.h"

namespace apex {

int64_t ExpectedSamples(const Experiment& experiment) {
  const std::vector<Plan>& plans = experiment.workload->plans();
  std::set<int> first;
  int64_t samples = 0;
  for (const Experiment::Stages& stages : experiment.stages) {
    first.insert(stages.first.begin(), stages.first.end());
    int64_t largest = 0;
    for (const int plan : stages.final) largest = std::max(largest, plans[plan].samples());
    samples += largest * FinalistsOf(experiment.tries);
  }
  for (const int plan : first) samples += plans[plan].samples();
  return samples;
}

WalkTrainer::WalkTrainer(const Experiment& experiment, GroupQueue& queue, std::vector<double> sums,
                         std::function<absl::Status()> on_tick)
    : experiment_(experiment),
      queue_(queue),
      on_tick_(std::move(on_tick)),
      scoreboard_(experiment.tries, experiment.trained.begin, std::move(sums)),
      actors_(experiment.settings()) {}

absl::Status WalkTrainer::Start() {
  std::set<int> plans;
  for (const Experiment::Stages& stages : experiment_.stages)
    plans.insert(stages.first.begin(), stages.first.end());
  for (const int plan : plans) ABSL_RETURN_IF_ERROR(queue_.Admit(plan));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TrainedAgent>> WalkTrainer::AwaitAgents(int plan, int walk) {
  const Plan& own = experiment_.workload->plans()[plan];
  const size_t count = own.agents() / own.walks.size();
  while (arrived_[{plan, walk}].size() < count) {
    const int group = experiment_.workload->GroupsOf(plan).begin + groups_taken_[plan];
    ABSL_ASSIGN_OR_RETURN(std::optional<GroupOutcome> outcome, queue_.AwaitOutcome(group, kTick));
    ABSL_RETURN_IF_ERROR(on_tick_());
    if (!outcome) continue;
    ++groups_taken_[plan];
    actors_.Add(outcome->actors);
    for (TrainedAgent& trained : outcome->agents)
      arrived_[{plan, own.first_walk + trained.agent.walk}].push_back(std::move(trained));
  }
  agents_ += static_cast<int>(count);
  samples_ += own.samples() / std::ssize(own.walks);
  return std::move(arrived_.extract({plan, walk}).mapped());
}

absl::StatusOr<TrainedWalk> WalkTrainer::Take(int walk) {
  const Experiment::Stages& stages = experiment_.stages[walk - experiment_.trained.begin];
  const std::vector<Plan>& plans = experiment_.workload->plans();
  if (!experiment_.searches()) {
    TrainedWalk only{.plan = &plans[stages.first.front()], .agents = {}, .seating = {}};
    ABSL_ASSIGN_OR_RETURN(only.agents, AwaitAgents(stages.first.front(), walk));
    for (const TrainedAgent& each : only.agents) {
      if (!each.diverged) continue;
      Warn(absl::StrCat("the ", NameOf(each.agent.side), " agent of walk ", walk + 1, ", seed ",
                        each.agent.seed + 1, " diverged, and does not vote"));
    }
    ABSL_ASSIGN_OR_RETURN(only.seating, Seat(*only.plan, only.agents));
    return only;
  }

  ABSL_ASSIGN_OR_RETURN(const Portfolio validation,
                        Portfolio::Make(experiment_.universe, experiment_.walks[walk].validation));
  scoreboard_.BeginWalk(validation);
  absl::StatusOr<TrainedWalk> best;
  double best_score = 0;
  // Of equal scores, the earlier try wins.
  const auto judge = [&](int index, int plan, bool first_stage, bool in_full) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(std::vector<TrainedAgent> agents, AwaitAgents(plan, walk));
    absl::StatusOr<Seating> seating = Seat(plans[plan], agents);
    const FeatureSet features{plans[plan].settings, experiment_.features[index].tables};
    const std::vector<double> gains =
        seating.ok() ? GainsOf(seating->ensemble, features, validation) : std::vector<double>();
    if (first_stage) scoreboard_.AddFirstStage(index, gains);
    if (!in_full) return absl::OkStatus();
    const double score = scoreboard_.AddFinal(index, gains);
    if (!seating.ok() && !best.ok()) best = seating.status();
    if (!seating.ok() || (best.ok() && score <= best_score)) return absl::OkStatus();
    best = TrainedWalk{index, &plans[plan], std::move(agents), *std::move(seating)};
    best_score = score;
    return absl::OkStatus();
  };

  for (int index = 0; const int plan : stages.first)
    ABSL_RETURN_IF_ERROR(judge(index++, plan, true, stages.final.empty()));
  if (stages.final.empty()) return best;
  const Ints finalists = scoreboard_.Leaders(FinalistsOf(experiment_.tries));
  for (const int index : finalists) ABSL_RETURN_IF_ERROR(queue_.Admit(stages.final[index]));
  for (const int index : finalists)
    ABSL_RETURN_IF_ERROR(judge(index, stages.final[index], false, true));
  return best;
}

}  // namespace apex
