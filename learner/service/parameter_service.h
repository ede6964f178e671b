// A learner's side of proto/parameters.proto. Thread-safe.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "absl/synchronization/mutex.h"
#include "learner/service/restarts.h"
#include "learner/service/work_board.h"
#include "proto/parameters.grpc.pb.h"

namespace apex {

class ParameterService : public proto::Parameters::Service {
 public:
  // `restarts` must outlive it.
  ParameterService(std::string replay_address, Restarts& restarts);

  grpc::Status Act(grpc::ServerContext* context,
                   grpc::ServerReaderWriter<proto::Assignment, proto::Nothing>* stream) override;

  // Actors wait for their leases until this is called.
  void Open(std::shared_ptr<const proto::Workload> workload, int slots);

  // See WorkBoard.
  void Post(const BlockRequest& request, int64_t first_block, int64_t end_block);
  void Retire(uint64_t attempt, int round);
  int FreeSlots();

  // Tells present and later actors how the run ended, and waits briefly for the present ones to
  // hang up.
  void Close(const proto::Ending& ending);

 private:
  using Stream = grpc::ServerReaderWriter<proto::Assignment, proto::Nothing>;

  // Returns when the run ends, or the actor hangs up.
  void Employ(const grpc::ServerContext& context, Stream& stream);

  // Waits for `ready(board_)`. False if the run ends, or the actor hangs up, first.
  template <typename Ready>
  bool Await(const grpc::ServerContext& context, Ready ready) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::string replay_address_;
  Restarts& restarts_;
  absl::Mutex mutex_;
  std::shared_ptr<const proto::Workload> workload_ ABSL_GUARDED_BY(mutex_);
  WorkBoard board_ ABSL_GUARDED_BY(mutex_){0};
  size_t slots_ ABSL_GUARDED_BY(mutex_) = 0;
  std::set<std::string> holders_ ABSL_GUARDED_BY(mutex_);  // Every process that has had a lease.
  int calls_ ABSL_GUARDED_BY(mutex_) = 0;
  std::optional<proto::Ending> ending_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace apex
