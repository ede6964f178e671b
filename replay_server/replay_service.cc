#include "replay_server/replay_service.h"

#include <malloc.h>

#include "absl/cleanup/cleanup.h"
#include "common/log.h"
#include "common/rpc.h"
#include "replay_server/group_replay.h"

namespace apex {

struct ReplayService::OpenGroup {
  OpenGroup(const Settings& settings, int agents) : inbox(settings, agents) {}

  // Nothing if the learner hangs up first.
  std::optional<RoundInput> AwaitRound(const grpc::ServerContext& context) {
    const absl::MutexLock lock(mutex);
    while (!mutex.AwaitWithTimeout(absl::Condition(&inbox, &Inbox::Ready), kHangUpCheck)) {
      if (context.IsCancelled()) return std::nullopt;
    }
    return inbox.Take();
  }

  absl::Mutex mutex;
  Inbox inbox ABSL_GUARDED_BY(mutex);
};

grpc::Status ReplayService::Sample(grpc::ServerContext* context,
                                   const proto::SampleRequest* request,
                                   grpc::ServerWriter<proto::Batches>* writer) {
  Settings settings;
  absl::Status status = ApplyToml(request->settings(), "the request", settings);
  if (request->agents().empty())
    status.Update(absl::InvalidArgumentError("the group has no agent"));
  if (!status.ok()) return ToGrpc(status);

  const auto group = std::make_shared<OpenGroup>(settings, request->agents_size());
  if (const absl::MutexLock lock(mutex_); !groups_.try_emplace(request->group(), group).second) {
    return {grpc::StatusCode::ALREADY_EXISTS, "the group is open already"};
  }
  const absl::Cleanup close = [&] {
    malloc_trim(0);  // Or each thread that has served a group keeps its tables' pages.
    const absl::MutexLock lock(mutex_);
    groups_.erase(request->group());
  };
  GroupTables tables(settings, {request->agents().begin(), request->agents().end()});
  ABSL_LOG(INFO) << "group " << request->group() << " opened for " << request->agents_size()
                 << " agents";
  writer->SendInitialMetadata();

  for (int rounds = Schedule(settings).rounds(); rounds > 0; --rounds) {
    const std::optional<RoundInput> input = group->AwaitRound(*context);
    if (!input || !writer->Write(tables.Play(*input))) return grpc::Status::CANCELLED;
  }
  return grpc::Status::OK;
}

template <typename Message>
grpc::Status ReplayService::Receive(grpc::ServerReader<Message>& reader) {
  for (Message message; reader.Read(&message);) {
    std::shared_ptr<OpenGroup> group;
    if (const absl::MutexLock lock(mutex_); groups_.contains(message.group())) {
      group = groups_.at(message.group());
    }
    if (!group) continue;
    const absl::MutexLock lock(group->mutex);
    if (const absl::Status status = group->inbox.Add(message); !status.ok()) return ToGrpc(status);
  }
  return grpc::Status::OK;
}

grpc::Status ReplayService::UpdatePriorities(grpc::ServerContext*,
                                             grpc::ServerReader<proto::Priorities>* reader,
                                             proto::Done*) {
  return Receive(*reader);
}

grpc::Status ReplayService::Insert(grpc::ServerContext*, grpc::ServerReader<proto::Block>* reader,
                                   proto::Done*) {
  return Receive(*reader);
}

grpc::Status ReplayService::Finish(grpc::ServerContext*, const proto::Done*, proto::Done*) {
  const absl::MutexLock lock(mutex_);
  if (!finished_.HasBeenNotified()) finished_.Notify();
  return grpc::Status::OK;
}

}  // namespace apex
