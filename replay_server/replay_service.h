// The replay server's side of proto/replay.proto. Each open attempt is drawn on its own call's
// thread.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "absl/synchronization/mutex.h"
#include "common/status.h"
#include "proto/replay.grpc.pb.h"

namespace apex {

class ReplayService : public proto::Replay::Service {
 public:
  ReplayService();

  grpc::Status Attend(grpc::ServerContext* context, const proto::Attendance* request,
                      grpc::ServerWriter<proto::Greeting>* writer) override;
  grpc::Status Sample(grpc::ServerContext* context, const proto::SampleRequest* request,
                      grpc::ServerWriter<proto::Batches>* writer) override;
  grpc::Status UpdatePriorities(grpc::ServerContext* context,
                                grpc::ServerReader<proto::Priorities>* reader,
                                proto::Done* done) override;
  grpc::Status Insert(grpc::ServerContext* context,
                      grpc::ServerReaderWriter<proto::Done, proto::Block>* stream) override;
  grpc::Status Finish(grpc::ServerContext* context, const proto::Farewell* request,
                      proto::Done* done) override;

  // How the run ended, or an error once no learner has been here for `patience` seconds.
  absl::Status AwaitEnding(double patience);

 private:
  struct Attempt;

  bool Ended() const;

  // Calls `serve`, unless the caller is from another build or the server is attending another run.
  template <typename Serve>
  grpc::Status ForRun(const grpc::ServerContext& context, uint64_t run, Serve serve);

  absl::Status Draw(const grpc::ServerContext& context, const proto::SampleRequest& request,
                    grpc::ServerWriter<proto::Batches>& writer);

  template <typename Message, typename Reader>
  absl::Status Receive(const grpc::ServerContext& context, Reader& reader);

  absl::Mutex mutex_;
  uint64_t run_ ABSL_GUARDED_BY(mutex_) = 0;
  int calls_of_run_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<uint64_t, std::shared_ptr<Attempt>> attempts_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Status> ending_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace apex
