#include "learner/coordinator/coordinator_service.h"

#include "absl/cleanup/cleanup.h"
#include "common/log.h"
#include "common/rpc/rpc.h"
#include "common/text.h"
#include "rl/plan/workload_stream.h"

namespace apex {

void CoordinatorService::Open(Run run) {
  const absl::MutexLock lock(mutex_);
  run_ = std::move(run);
}

void CoordinatorService::Close(const absl::Status& status) {
  const absl::MutexLock lock(mutex_);
  ending_ = EndingOf(status);
  if (run_.queue) run_.queue->Close(absl::AbortedError(ending_->error()));
  run_ = {};
}

absl::StatusOr<CoordinatorService::Run> CoordinatorService::AwaitRun(
    const grpc::ServerContext& context, std::optional<proto::Ending>& ending) {
  const auto settled = [this] {
    mutex_.AssertReaderHeld();
    return ending_ || run_.queue;
  };
  const absl::MutexLock lock(mutex_);
  if (!AwaitFor(context, mutex_, settled) || context.IsCancelled()) return absl::CancelledError();
  ending = ending_;
  return run_;
}

grpc::Status CoordinatorService::Join(grpc::ServerContext* context, const proto::JoinRequest*,
                                      grpc::ServerWriter<proto::Welcome>* writer) {
  if (const absl::Status status = CheckCaller(*context); !status.ok()) return ToGrpc(status);
  std::optional<proto::Ending> ending;
  const absl::StatusOr<Run> run = AwaitRun(*context, ending);
  if (!run.ok()) return ToGrpc(run.status());
  proto::Welcome welcome;
  if (ending) {
    *welcome.mutable_ending() = *ending;
    writer->Write(welcome);
    return grpc::Status::OK;
  }
  welcome.set_run(run->id);
  *welcome.mutable_outline() = OutlineOf(*run->workload);
  const auto send = [&](std::string_view piece) {
    proto::Welcome part;
    part.set_piece(piece);
    return writer->Write(part);
  };
  return writer->Write(welcome) && SendPieces(*run->workload, send) ? grpc::Status::OK
                                                                    : grpc::Status::CANCELLED;
}

absl::Status CoordinatorService::Employ(const grpc::ServerContext& context, Stream& stream) {
  ABSL_RETURN_IF_ERROR(CheckCaller(context));
  proto::Report report;
  if (!stream.Read(&report)) return absl::CancelledError();
  const proto::Request request = report.request();

  Run run;
  std::optional<int> group;
  for (std::optional<proto::Ending> ending; !group; group = run.queue->Take(kTick)) {
    ABSL_ASSIGN_OR_RETURN(run, AwaitRun(context, ending));
    if (ending) {
      proto::Task task;
      *task.mutable_ending() = *ending;
      stream.Write(task);
      return absl::OkStatus();
    }
    if (request.run() != run.id) return absl::FailedPreconditionError("it leads another run now");
  }
  const absl::Cleanup release = [&] { run.queue->Release(*group); };
  {
    proto::Task task;
    task.set_group(*group);
    task.set_checkpoint_seconds(run.checkpoint_seconds);
    absl::StatusOr<std::string> checkpoint = run.queue->CheckpointOf(*group);
    if (!checkpoint.ok()) {
      run.queue->Close(checkpoint.status());
      return checkpoint.status();
    }
    task.set_checkpoint(*std::move(checkpoint));
    if (!stream.Write(task)) return absl::CancelledError();
  }
  while (stream.Read(&report)) {
    ABSL_RETURN_IF_ERROR(run.queue->Record(*group, report));
    if (!report.has_result()) continue;
    Log(absl::StrCat("group ", *group, " was trained by ", Printable(request.host())));
    return absl::OkStatus();
  }
  Log(absl::StrCat("group ", *group, " goes back in the queue"));
  return absl::CancelledError();
}

grpc::Status CoordinatorService::Train(grpc::ServerContext* context, Stream* stream) {
  return ToGrpc(Employ(*context, *stream));
}

}  // namespace apex
