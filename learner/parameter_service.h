// The learner's side of proto/parameters.proto. Thread-safe.
#pragma once

#include <span>
#include <string>

#include "absl/synchronization/mutex.h"
#include "common/schedule.h"
#include "learner/work_board.h"
#include "market/plan.h"
#include "proto/parameters.grpc.pb.h"

namespace apex {

class ParameterService : public proto::Parameters::Service {
 public:
  // `plan` must outlive it.
  ParameterService(const Plan& plan, std::string replay_address);

  grpc::Status Act(grpc::ServerContext* context, const proto::ActRequest* request,
                   grpc::ServerWriter<proto::Assignment>* writer) override;

  // Orders the blocks of a group's round, to be played with these weights.
  void Publish(int group, int round, std::span<const float> weights);

  // The replay server has that round's blocks.
  void Retire(int group, int round);

  // Tells the actors that the run is over. Returns how many of them replaced a lost one.
  int Close();

 private:
  // Waits for `ready(board_)`. False if the run ends, or the actor hangs up, first.
  template <typename Ready>
  bool Await(const grpc::ServerContext& context, Ready ready) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Plan& plan_;
  const Schedule schedule_;
  const std::string replay_address_;
  absl::Mutex mutex_;
  WorkBoard board_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace apex
