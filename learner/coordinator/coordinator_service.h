// The coordinator's side of proto/coordinator.proto. Thread-safe.
#pragma once

#include <memory>
#include <optional>

#include "absl/synchronization/mutex.h"
#include "learner/coordinator/group_queue.h"
#include "proto/coordinator.grpc.pb.h"

namespace apex {

class CoordinatorService : public proto::Coordinator::Service {
 public:
  struct Run {
    uint64_t id = 0;
    std::shared_ptr<const proto::Workload> workload;
    std::shared_ptr<GroupQueue> queue;
    double checkpoint_seconds = 0;
  };

  grpc::Status Join(grpc::ServerContext* context, const proto::JoinRequest* request,
                    grpc::ServerWriter<proto::Welcome>* writer) override;
  grpc::Status Train(grpc::ServerContext* context,
                     grpc::ServerReaderWriter<proto::Task, proto::Report>* stream) override;

  // Learners' calls wait until Open or Close has been called.
  void Open(Run run);
  void Close(const absl::Status& status);

 private:
  using Stream = grpc::ServerReaderWriter<proto::Task, proto::Report>;

  // Waits for the run to open. If the run has ended, it sets `ending` and returns an empty run. It
  // fails if the caller hangs up.
  absl::StatusOr<Run> AwaitRun(const grpc::ServerContext& context,
                               std::optional<proto::Ending>& ending);
  absl::Status Employ(const grpc::ServerContext& context, Stream& stream);

  absl::Mutex mutex_;
  Run run_ ABSL_GUARDED_BY(mutex_);
  std::optional<proto::Ending> ending_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace apex
