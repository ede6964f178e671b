#include "learner/group_run.h"

#include "common/packed.h"
#include "common/rpc.h"

namespace apex {

absl::StatusOr<std::vector<TrainedAgent>> RunGroup(int group, const GroupLinks& links,
                                                   const std::stop_token& stop) {
  const Plan& plan = links.plan;
  const Schedule schedule(plan.settings);
  GroupTrainer trainer(plan, plan.groups[group], links.validator);

  proto::SampleRequest request;
  request.set_group(group);
  for (const Agent& agent : plan.groups[group]) request.add_agents(agent.number);
  request.set_settings(PlainToml(plan.settings));
  grpc::ClientContext sample_context;
  grpc::ClientContext priority_context;
  const std::stop_callback cancel(stop, [&] {
    sample_context.TryCancel();
    priority_context.TryCancel();
  });
  proto::Done done;
  const auto priorities = links.replay.UpdatePriorities(&priority_context, &done);
  const auto samples = links.replay.Sample(&sample_context, request);
  samples->WaitForInitialMetadata();  // The tables are open, so blocks will be kept.

  for (int round = 0; round < std::min(schedule.lag(), schedule.rounds()); ++round) {
    links.parameters.Publish(group, round, trainer.weights());
  }
  proto::Batches batches;
  int round = 0;
  for (; samples->Read(&batches); ++round) {
    links.parameters.Retire(group, round);
    ABSL_ASSIGN_OR_RETURN(const auto transitions, Unpack<Transition>(batches.transitions()));
    ABSL_ASSIGN_OR_RETURN(const auto importance, Unpack<float>(batches.weights()));
    ABSL_ASSIGN_OR_RETURN(const std::vector<float> td_errors,
                          trainer.TrainRound(transitions, importance));
    links.on_round(batches);
    if (round + schedule.lag() >= schedule.rounds()) continue;

    links.parameters.Publish(group, round + schedule.lag(), trainer.weights());
    proto::Priorities update;
    update.set_group(group);
    update.set_round(round);
    update.set_td_errors(Pack(td_errors));
    if (!priorities->Write(update)) return FromGrpc(priorities->Finish(), "replay server");
  }
  ABSL_RETURN_IF_ERROR(FromGrpc(samples->Finish(), "replay server"));
  priorities->WritesDone();
  ABSL_RETURN_IF_ERROR(FromGrpc(priorities->Finish(), "replay server"));
  if (round != schedule.rounds())
    return absl::DataLossError("the replay server ended a group early");
  return std::move(trainer).Finish();
}

}  // namespace apex
