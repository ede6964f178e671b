#include "common/log.h"
#include "common/program.h"
#include "common/rpc/role.h"
#include "replay_server/replay_service.h"

namespace apex {
namespace {

absl::Status RunReplay(const RoleOptions& options) {
  ABSL_ASSIGN_OR_RETURN(Role role, Role::Start("replay", options));
  ReplayService service;
  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<grpc::Server> server, role.Serve({&service}));
  role.SetReady();
  Log(absl::StrCat("listening on ", options.listen));
  absl::Status ending = service.AwaitEnding(role.patience());
  StopServing(*server);
  Log("the run is over");
  return ending;
}

ProgramBody Declare(CLI::App& app) {
  const auto options = std::make_shared<RoleOptions>();
  AddRoleOptions(app, *options);
  return [=]() -> absl::Status {
    ABSL_RETURN_IF_ERROR(FillInAddress(Server::kReplay, *options, options->listen));
    return Outcome(*options, RunReplay(*options));
  };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv, "Apex Trader's prioritized replay server.", apex::Declare);
}
