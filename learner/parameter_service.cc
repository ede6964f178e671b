#include "learner/parameter_service.h"

#include "absl/cleanup/cleanup.h"
#include "common/log.h"
#include "common/packed.h"
#include "common/rpc.h"

namespace apex {

ParameterService::ParameterService(const Plan& plan, std::string replay_address)
    : plan_(plan),
      schedule_(plan.settings),
      replay_address_(std::move(replay_address)),
      board_(plan.settings.train_actors) {}

template <typename Ready>
bool ParameterService::Await(const grpc::ServerContext& context, Ready ready) {
  const auto over = [&] {
    mutex_.AssertReaderHeld();
    return closed_ || ready(board_);
  };
  while (!mutex_.AwaitWithTimeout(absl::Condition(&over), kHangUpCheck)) {
    if (context.IsCancelled()) return false;
  }
  return !closed_;
}

grpc::Status ParameterService::Act(grpc::ServerContext* context, const proto::ActRequest*,
                                   grpc::ServerWriter<proto::Assignment>* writer) {
  int slot = 0;
  {
    const absl::MutexLock lock(mutex_);
    if (!Await(*context, std::mem_fn(&WorkBoard::HasFreeSlot))) return grpc::Status::OK;
    slot = board_.Lease();
  }
  const absl::Cleanup release = [&] {
    const absl::MutexLock lock(mutex_);
    board_.Release(slot);
  };
  ABSL_LOG(INFO) << "an actor leased slot " << slot;

  proto::Assignment assignment;
  proto::Lease& lease = *assignment.mutable_lease();
  lease.set_slot(slot);
  lease.set_replay_address(replay_address_);
  ToProto(plan_, *lease.mutable_plan());
  while (writer->Write(assignment)) {
    Order order;
    {
      const absl::MutexLock lock(mutex_);
      if (!Await(*context, [&](const WorkBoard& board) { return board.HasOrder(slot); }))
        return grpc::Status::OK;
      order = board_.Next(slot);
    }
    proto::Order& message = *assignment.mutable_order();
    message.set_group(order.group);
    message.mutable_blocks()->Assign(order.blocks.begin(), order.blocks.end());
    message.set_weights(*order.weights);
  }
  return grpc::Status::CANCELLED;
}

void ParameterService::Publish(int group, int round, std::span<const float> weights) {
  const auto packed = std::make_shared<const std::string>(Pack(weights));
  const absl::MutexLock lock(mutex_);
  board_.Post(group, round, schedule_.BlocksBefore(round), schedule_.BlocksBefore(round + 1),
              packed);
}

void ParameterService::Retire(int group, int round) {
  const absl::MutexLock lock(mutex_);
  board_.Retire(group, round);
}

int ParameterService::Close() {
  const absl::MutexLock lock(mutex_);
  closed_ = true;
  return board_.restarts();
}

}  // namespace apex
