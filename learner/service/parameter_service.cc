#include "learner/service/parameter_service.h"

#include "absl/cleanup/cleanup.h"
#include "common/log.h"
#include "common/rpc/rpc.h"
#include "rl/plan/workload_stream.h"

namespace apex {

ParameterService::ParameterService(std::string replay_address, Restarts& restarts)
    : replay_address_(std::move(replay_address)), restarts_(restarts) {}

template <typename Ready>
bool ParameterService::Await(const grpc::ServerContext& context, Ready ready) {
  const auto over = [&] {
    mutex_.AssertReaderHeld();
    return ending_.has_value() || ready(board_);
  };
  return AwaitFor(context, mutex_, over) && !ending_;
}

void ParameterService::Employ(const grpc::ServerContext& context, Stream& stream) {
  int slot = 0;
  std::shared_ptr<const proto::Workload> workload;
  {
    const absl::MutexLock lock(mutex_);
    if (!Await(context, [](const WorkBoard& board) { return board.FreeSlots() > 0; })) return;
    slot = board_.Lease();
    workload = workload_;
    if (holders_.insert(CallingProcess(context)).second && holders_.size() > slots_) {
      restarts_.Note("actor");
    }
  }
  const absl::Cleanup release = [&] {
    const absl::MutexLock lock(mutex_);
    board_.Release(slot);
  };
  Log(absl::StrCat("an actor leased slot ", slot));

  proto::Assignment assignment;
  proto::Lease& lease = *assignment.mutable_lease();
  lease.set_slot(slot);
  lease.set_replay_address(replay_address_);
  *lease.mutable_outline() = OutlineOf(*workload);
  if (!stream.Write(assignment)) return;
  const auto send = [&](std::string_view piece) {
    assignment.set_piece(piece);
    return stream.Write(assignment);
  };
  for (bool open = SendPieces(*workload, send); open; open = stream.Write(assignment)) {
    BlockRequest request;
    {
      const absl::MutexLock lock(mutex_);
      if (!Await(context, [&](const WorkBoard& board) { return board.HasRequest(slot); })) return;
      request = board_.Next(slot);
    }
    proto::BlockRequest& message = *assignment.mutable_request();
    message.set_group(request.group);
    message.set_attempt(request.attempt);
    message.mutable_blocks()->Assign(request.blocks.begin(), request.blocks.end());
    message.set_weights(*request.weights);
  }
}

grpc::Status ParameterService::Act(grpc::ServerContext* context, Stream* stream) {
  if (const absl::Status status = CheckCaller(*context); !status.ok()) return ToGrpc(status);
  const auto count_call = [&](int change) {
    const absl::MutexLock lock(mutex_);
    calls_ += change;
  };
  count_call(1);
  const absl::Cleanup leave = [&] { count_call(-1); };
  Employ(*context, *stream);

  proto::Assignment last;
  if (const absl::MutexLock lock(mutex_); ending_) *last.mutable_ending() = *ending_;
  if (!last.has_ending() || !stream->Write(last)) return grpc::Status::CANCELLED;
  proto::Nothing nothing;
  stream->Read(&nothing);  // The actor hangs up once it has heard.
  return grpc::Status::OK;
}

void ParameterService::Open(std::shared_ptr<const proto::Workload> workload, int slots) {
  const absl::MutexLock lock(mutex_);
  workload_ = std::move(workload);
  board_ = WorkBoard(slots);
  slots_ = slots;
}

void ParameterService::Post(const BlockRequest& request, int64_t first_block, int64_t end_block) {
  const absl::MutexLock lock(mutex_);
  board_.Post(request, first_block, end_block);
}

void ParameterService::Retire(uint64_t attempt, int round) {
  const absl::MutexLock lock(mutex_);
  board_.Retire(attempt, round);
}

int ParameterService::FreeSlots() {
  const absl::MutexLock lock(mutex_);
  return board_.FreeSlots();
}

void ParameterService::Close(const proto::Ending& ending) {
  const absl::MutexLock lock(mutex_);
  ending_ = ending;
  const auto all_gone = [this] {
    mutex_.AssertReaderHeld();
    return calls_ == 0;
  };
  mutex_.AwaitWithTimeout(absl::Condition(&all_gone), absl::Seconds(2));
}

}  // namespace apex
