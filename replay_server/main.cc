#include "common/log.h"
#include "common/program.h"
#include "common/rpc.h"
#include "replay_server/replay_service.h"

namespace apex {
namespace {

absl::Status RunReplay(const std::string& address) {
  ReplayService service;
  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<grpc::Server> server, Serve(address, service));
  ABSL_LOG(INFO) << "listening on " << address;
  service.WaitUntilFinished();
  StopServing(*server);
  ABSL_LOG(INFO) << "the run is over";
  return absl::OkStatus();
}

ProgramBody Declare(CLI::App& app) {
  const auto address = std::make_shared<std::string>(kDefaultReplayAddress);
  app.add_option("--listen", *address, "unix:PATH, or a port on loopback")->capture_default_str();
  return [=] { return RunReplay(*address); };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv, "Apex Trader's prioritized replay server.", apex::Declare);
}
