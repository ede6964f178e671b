#include "learner/service/remote_learner.h"

#include "common/log.h"
#include "learner/service/worker.h"
#include "learner/update/group_trainer.h"
#include "proto/coordinator.grpc.pb.h"
#include "rl/plan/plan_message.h"

namespace apex {
namespace {

absl::StatusOr<proto::Welcome> AskToJoin(const CoordinatorDialer& dial_coordinator) {
  for (Retries retries;;) {
    ABSL_ASSIGN_OR_RETURN(const auto lead, dial_coordinator({}));
    Call call;
    proto::Welcome welcome;
    const grpc::Status status = proto::Coordinator::NewStub(lead)->Join(&call, {}, &welcome);
    if (status.ok()) return welcome;
    ABSL_RETURN_IF_ERROR(retries.After(FromGrpc(status, "lead learner")));
  }
}

absl::Status Join(LearnerServer& server, const std::string& coordinator_address) {
  const CoordinatorDialer dial_coordinator = [&](const std::stop_token& stop) {
    return server.role().Connect(coordinator_address, "lead learner", stop);
  };
  ABSL_ASSIGN_OR_RETURN(proto::Welcome welcome, AskToJoin(dial_coordinator));
  if (welcome.has_ending()) return StatusOf(welcome.ending());
  const auto message =
      std::make_shared<const proto::Workload>(std::move(*welcome.mutable_workload()));
  ABSL_ASSIGN_OR_RETURN(const Workload workload, FromProto(message));
  ABSL_RETURN_IF_ERROR(CheckDevice(workload.settings().train_device));
  Log(absl::StrCat("joined a run of ", workload.groups(), " groups"));
  server.Attend(welcome.run());
  server.Open(message, workload.settings().train_actors);
  return RunWorker(workload, server, dial_coordinator, {});
}

}  // namespace

absl::Status RunRemoteLearner(const LearnerOptions& options,
                              const std::string& coordinator_address) {
  ABSL_ASSIGN_OR_RETURN(Role role, Role::Start("learner", options.role));
  LearnerServer server(role, options);
  ABSL_RETURN_IF_ERROR(server.Serve({}));
  absl::Status status = Join(server, coordinator_address);
  server.End(status);
  Log("the run is over");
  return status;
}

}  // namespace apex
