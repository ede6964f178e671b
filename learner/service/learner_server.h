// Every learner's gRPC server for its actors, and its connection to its replay server.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "common/rpc/role.h"
#include "learner/service/parameter_service.h"

namespace apex {

struct LearnerOptions {
  RoleOptions role;
  std::string replay;
  double linger = 0;  // Seconds.
};

class LearnerServer {
 public:
  // `role` must outlive it.
  LearnerServer(Role& role, LearnerOptions options);

  // Starts the server, with `more` beside the parameter service. They must outlive End().
  absl::Status Serve(std::vector<grpc::Service*> more);

  // Claims the replay server for a run, and holds it until End(). Call it once.
  void Attend(uint64_t run);

  // Gives actors their leases.
  void Open(std::shared_ptr<const proto::Workload> workload, int slots);

  // Tells the actors and the replay server, lingers, and stops the server.
  void End(const absl::Status& status);

  const Role& role() const { return role_; }
  const std::string& replay_address() const { return options_.replay; }
  uint64_t run() const { return run_; }
  ParameterService& parameters() { return parameters_; }
  Restarts& restarts() { return restarts_; }
  std::shared_ptr<grpc::Channel> OwnChannel();

 private:
  void KeepAttending(const std::stop_token& stop);
  void DismissReplay(const proto::Ending& ending) const;

  Role& role_;
  const LearnerOptions options_;
  uint64_t run_ = 0;
  Restarts restarts_;
  ParameterService parameters_;
  std::unique_ptr<grpc::Server> server_;
  std::atomic<bool> met_replay_ = false;
  std::jthread attendant_;
};

}  // namespace apex
