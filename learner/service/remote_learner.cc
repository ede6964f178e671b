#include "learner/service/remote_learner.h"

#include "common/log.h"
#include "learner/service/worker.h"
#include "learner/update/group_trainer.h"
#include "proto/coordinator.grpc.pb.h"
#include "rl/plan/plan_message.h"
#include "rl/plan/workload_stream.h"

namespace apex {
namespace {

absl::StatusOr<Admission> KeepAsking(const CoordinatorDialer& dial_coordinator) {
  for (Retries retries;;) {
    ABSL_ASSIGN_OR_RETURN(const auto lead, dial_coordinator({}));
    absl::StatusOr<Admission> admission = AskToJoin(lead);
    if (admission.ok()) return admission;
    ABSL_RETURN_IF_ERROR(retries.After(admission.status()));
  }
}

absl::Status Join(LearnerServer& server, const std::string& coordinator_address) {
  const CoordinatorDialer dial_coordinator = [&](const std::stop_token& stop) {
    return server.role().Connect(coordinator_address, "lead learner", stop);
  };
  ABSL_ASSIGN_OR_RETURN(const Admission admission, KeepAsking(dial_coordinator));
  const auto& [welcome, message] = admission;
  if (welcome.has_ending()) return StatusOf(welcome.ending());
  ABSL_ASSIGN_OR_RETURN(const Workload workload, FromProto(message));
  ABSL_RETURN_IF_ERROR(CheckDevice(workload.settings().train_device));
  Log(absl::StrCat("joined a run of ", workload.groups(), " groups"));
  server.Attend(welcome.run());
  server.Open(message, workload.settings().train_actors);
  return RunWorker(workload, server, dial_coordinator, {});
}

}  // namespace

absl::StatusOr<Admission> AskToJoin(const std::shared_ptr<grpc::Channel>& lead) {
  constexpr const char* kLead = "lead learner";
  Call call;
  const auto stream = proto::Coordinator::NewStub(lead)->Join(&call, {});
  Admission admission;
  if (!stream->Read(&admission.welcome)) return BrokenOff(stream->Finish(), kLead);
  proto::Welcome part;
  ABSL_ASSIGN_OR_RETURN(admission.workload,
                        ReceivePieces(std::move(*admission.welcome.mutable_outline()), [&] {
                          return stream->Read(&part) ? std::string_view(part.piece()) : "";
                        }));
  return admission;
}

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
