#include "learner/coordinator/coordinator.h"

#include "learner/service/worker.h"

namespace apex {

Coordinator::Coordinator(LearnerServer& server, CoordinatorService& service,
                         const std::shared_ptr<const proto::Workload>& message,
                         const std::shared_ptr<GroupQueue>& queue, double checkpoint_seconds) {
  service.Open({server.run(), message, queue, checkpoint_seconds});
  server.Open(message, queue->workload().settings().train_actors);
  worker_ = std::jthread([queue, &server](const std::stop_token& stop) {
    const CoordinatorDialer dial_self = [&](const std::stop_token&) { return server.OwnChannel(); };
    try {
      const absl::Status status = RunWorker(queue->workload(), server, dial_self, stop);
      if (!status.ok()) queue->Close(status);
    } catch (const std::exception& error) {  // A training thread could not be started.
      queue->Close(StatusOf(error));
    }
  });
}

}  // namespace apex
