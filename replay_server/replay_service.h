// The replay server's side of proto/replay.proto. Each open group is drawn on its own call's
// thread.
#pragma once

#include <map>
#include <memory>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "proto/replay.grpc.pb.h"

namespace apex {

class ReplayService : public proto::Replay::Service {
 public:
  grpc::Status Sample(grpc::ServerContext* context, const proto::SampleRequest* request,
                      grpc::ServerWriter<proto::Batches>* writer) override;
  grpc::Status UpdatePriorities(grpc::ServerContext* context,
                                grpc::ServerReader<proto::Priorities>* reader,
                                proto::Done* done) override;
  grpc::Status Insert(grpc::ServerContext* context, grpc::ServerReader<proto::Block>* reader,
                      proto::Done* done) override;
  grpc::Status Finish(grpc::ServerContext* context, const proto::Done* request,
                      proto::Done* done) override;

  void WaitUntilFinished() const { finished_.WaitForNotification(); }

 private:
  struct OpenGroup;

  template <typename Message>
  grpc::Status Receive(grpc::ServerReader<Message>& reader);

  absl::Mutex mutex_;
  std::map<int, std::shared_ptr<OpenGroup>> groups_ ABSL_GUARDED_BY(mutex_);
  absl::Notification finished_;
};

}  // namespace apex
