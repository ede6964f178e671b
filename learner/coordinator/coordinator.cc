#include "learner/coordinator/coordinator.h"

#include "learner/service/worker.h"
#include "rl/plan/plan_message.h"

namespace apex {

Coordinator::Coordinator(LearnerServer& server, CoordinatorService& service,
                         const std::shared_ptr<const Plan>& plan, std::shared_ptr<GroupQueue> queue,
                         double checkpoint_seconds)
    : queue_(std::move(queue)), groups_(static_cast<int>(plan->groups.size())) {
  const auto message = std::make_shared<const proto::Plan>(ToProto(*plan));
  service.Open({server.run(), message, queue_, checkpoint_seconds});
  server.Open(message, plan->settings.train_actors);
  worker_ = std::jthread([this, plan, &server](const std::stop_token& stop) {
    const CoordinatorDialer dial_self = [&](const std::stop_token&) { return server.OwnChannel(); };
    try {
      const absl::Status status = RunWorker(*plan, server, dial_self, stop);
      if (!status.ok()) queue_->Close(status);
    } catch (const std::exception& error) {  // A training thread could not be started.
      queue_->Close(StatusOf(error));
    }
  });
}

absl::StatusOr<std::optional<GroupOutcome>> Coordinator::AwaitNext() {
  ABSL_ASSIGN_OR_RETURN(std::optional<GroupOutcome> outcome,
                        queue_->AwaitOutcome(next_group_, kTick));
  if (outcome) ++next_group_;
  return outcome;
}

}  // namespace apex
