// Takes one group through its rounds: batches from the replay server, TD errors back to it, and
// weights to the actors.
#pragma once

#include <functional>
#include <stop_token>

#include "learner/group_trainer.h"
#include "learner/parameter_service.h"
#include "proto/replay.grpc.pb.h"

namespace apex {

struct GroupLinks {
  const Plan& plan;
  proto::Replay::Stub& replay;
  ParameterService& parameters;
  GroupTrainer::Validator validator;
  std::function<void(const proto::Batches&)> on_round;
};

// Fails at once, wherever it is waiting, when `stop` is requested.
absl::StatusOr<std::vector<TrainedAgent>> RunGroup(int group, const GroupLinks& links,
                                                   const std::stop_token& stop);

}  // namespace apex
