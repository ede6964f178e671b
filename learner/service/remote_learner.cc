#include "learner/service/remote_learner.h"

#include "common/log.h"
#include "learner/service/worker.h"
#include "learner/update/group_trainer.h"
#include "proto/coordinator.grpc.pb.h"
#include "rl/plan/plan_message.h"

namespace apex {
namespace {

absl::StatusOr<proto::Welcome> AskToJoin(const LeadDialer& dial_lead) {
  for (Retries retries;;) {
    ABSL_ASSIGN_OR_RETURN(const auto lead, dial_lead({}));
    Call call;
    proto::Welcome welcome;
    const grpc::Status status = proto::Lead::NewStub(lead)->Join(&call, {}, &welcome);
    if (status.ok()) return welcome;
    ABSL_RETURN_IF_ERROR(retries.After(FromGrpc(status, "lead learner")));
  }
}

absl::Status Join(Station& station, const std::string& lead_address) {
  const LeadDialer dial_lead = [&](const std::stop_token& stop) {
    return station.role().Connect(lead_address, "lead learner", stop);
  };
  ABSL_ASSIGN_OR_RETURN(proto::Welcome welcome, AskToJoin(dial_lead));
  if (welcome.has_ending()) return StatusOf(welcome.ending());
  ABSL_ASSIGN_OR_RETURN(const Plan plan, FromProto(welcome.plan()));
  ABSL_RETURN_IF_ERROR(CheckDevice(plan.settings.train_device));
  ABSL_LOG(INFO) << "joined a run of " << plan.groups.size() << " groups";
  station.Attend(welcome.run());
  station.Open(std::make_shared<const proto::Plan>(std::move(*welcome.mutable_plan())),
               plan.settings.train_actors);
  return RunWorker(plan, station, dial_lead, {});
}

}  // namespace

absl::Status RunJoiner(const StationOptions& options, const std::string& lead_address) {
  ABSL_ASSIGN_OR_RETURN(Role role, Role::Start("learner", options.role));
  Station station(role, options);
  ABSL_RETURN_IF_ERROR(station.Serve({}));
  absl::Status status = Join(station, lead_address);
  station.End(status);
  ABSL_LOG(INFO) << "the run is over";
  return status;
}

}  // namespace apex
