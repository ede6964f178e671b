#include "replay_server/replay_service.h"

#include <malloc.h>

#include "absl/cleanup/cleanup.h"
#include "common/log.h"
#include "common/rpc/metrics.h"
#include "common/rpc/rpc.h"
#include "replay_server/group_replay.h"

namespace apex {
namespace {

struct Series {
  Counter& inserted = CounterNamed("apex_replay_inserted_total", "Transitions inserted.");
  Counter& sampled = CounterNamed("apex_replay_sampled_total", "Transitions drawn.");
  Gauge& transitions = GaugeNamed("apex_replay_transitions", "Transitions held.");
  Gauge& groups = GaugeNamed("apex_replay_groups", "Groups whose tables are open.");
  Gauge& priority =
      GaugeNamed("apex_replay_mean_priority", "The mean priority in the group drawn last.");
  Counter& busy = BusySeconds("replay");
  Counter& on_actor = WaitSeconds("replay", "actor");
  Counter& on_learner = WaitSeconds("replay", "learner");
};

const Series& Metrics() {
  static const Series kSeries;
  return kSeries;
}

}  // namespace

struct ReplayService::Attempt {
  explicit Attempt(Inbox inbox) : inbox(std::move(inbox)) {}

  // Nothing if the learner hangs up first.
  std::optional<RoundInput> AwaitRound(const grpc::ServerContext& context, Stopwatch& watch) {
    const absl::MutexLock lock(mutex);
    const auto await = [&](bool (Inbox::*holds)() const) {
      mutex.AssertReaderHeld();
      return AwaitFor(context, mutex, [&] {
        mutex.AssertReaderHeld();
        return (inbox.*holds)();
      });
    };
    if (!await(&Inbox::HasPriorities)) return std::nullopt;
    watch.Lap(Metrics().on_learner);
    if (!await(&Inbox::Ready)) return std::nullopt;
    watch.Lap(Metrics().on_actor);
    return inbox.Take();
  }

  absl::Mutex mutex;
  Inbox inbox ABSL_GUARDED_BY(mutex);
};

ReplayService::ReplayService() { Metrics(); }

bool ReplayService::Ended() const {
  mutex_.AssertReaderHeld();
  return ending_.has_value();
}

template <typename Serve>
grpc::Status ReplayService::ForRun(const grpc::ServerContext& context, uint64_t run, Serve serve) {
  if (const absl::Status status = CheckCaller(context); !status.ok()) return ToGrpc(status);
  {
    const absl::MutexLock lock(mutex_);
    if (calls_of_run_ > 0 && run != run_) {
      return {grpc::FAILED_PRECONDITION, "it is serving another run"};
    }
    run_ = run;
    ++calls_of_run_;
  }
  const absl::Cleanup leave = [&] {
    const absl::MutexLock lock(mutex_);
    --calls_of_run_;
  };
  return ToGrpc(serve());
}

grpc::Status ReplayService::Attend(grpc::ServerContext* context, const proto::Attendance* request,
                                   grpc::ServerWriter<proto::Greeting>* writer) {
  return ForRun(*context, request->run(), [&] {
    proto::Greeting greeting;
    greeting.set_process(ThisProcess());
    writer->Write(greeting);
    const absl::MutexLock lock(mutex_);
    AwaitFor(*context, mutex_, [this] { return Ended(); });
    return absl::OkStatus();
  });
}

absl::Status ReplayService::Draw(const grpc::ServerContext& context,
                                 const proto::SampleRequest& request,
                                 grpc::ServerWriter<proto::Batches>& writer) {
  const Series& metrics = Metrics();
  ABSL_ASSIGN_OR_RETURN(const GroupShape shape, ShapeOf(request));
  GroupTables tables(shape);
  if (request.has_checkpoint()) {
    ABSL_RETURN_IF_ERROR(tables.Restore(request.checkpoint()));
  }
  int round = request.checkpoint().round();
  const auto attempt = std::make_shared<Attempt>(Inbox(shape, round));
  if (const absl::MutexLock lock(mutex_);
      !attempts_.try_emplace(request.attempt(), attempt).second) {
    return absl::AlreadyExistsError("the attempt is open already");
  }
  double held = 0;
  metrics.groups.Increment();
  const absl::Cleanup close = [&] {
    metrics.groups.Decrement();
    metrics.transitions.Decrement(held);
    const absl::MutexLock lock(mutex_);
    attempts_.erase(request.attempt());
  };
  Log(absl::StrCat("group ", request.group(), " opened for ", shape.agents.size(),
                   " agents at round ", round));
  writer.SendInitialMetadata();

  for (Stopwatch watch; round < Schedule(shape.settings).rounds(); ++round) {
    const std::optional<RoundInput> input = attempt->AwaitRound(context, watch);
    if (!input) return absl::CancelledError();
    const proto::Batches batches = tables.Play(*input);
    for (const BlockInput& block : input->blocks) {
      metrics.inserted.Increment(static_cast<double>(block.transitions.size()));
    }
    metrics.sampled.Increment(static_cast<double>(batches.weights().size()) / sizeof(float));
    metrics.transitions.Increment(tables.Size() - std::exchange(held, tables.Size()));
    metrics.priority.Set(tables.TotalPriority() / held);
    watch.Lap(metrics.busy);
    if (!writer.Write(batches)) return absl::CancelledError();
    watch.Lap(metrics.on_learner);
  }
  return absl::OkStatus();
}

grpc::Status ReplayService::Sample(grpc::ServerContext* context,
                                   const proto::SampleRequest* request,
                                   grpc::ServerWriter<proto::Batches>* writer) {
  // Return freed memory to the system. Otherwise each server thread keeps the pages of its last
  // replay tables.
  const absl::Cleanup trim = [] { malloc_trim(0); };
  return ForRun(*context, request->run(), [&] { return Draw(*context, *request, *writer); });
}

template <typename Message, typename Reader>
absl::Status ReplayService::Receive(const grpc::ServerContext& context, Reader& reader) {
  ABSL_RETURN_IF_ERROR(CheckCaller(context));
  for (Message message; reader.Read(&message);) {
    std::shared_ptr<Attempt> attempt;
    if (const absl::MutexLock lock(mutex_); attempts_.contains(message.attempt())) {
      attempt = attempts_.at(message.attempt());
    }
    if (!attempt) continue;
    const absl::MutexLock lock(attempt->mutex);
    ABSL_RETURN_IF_ERROR(attempt->inbox.Add(message));
  }
  return absl::OkStatus();
}

grpc::Status ReplayService::UpdatePriorities(grpc::ServerContext* context,
                                             grpc::ServerReader<proto::Priorities>* reader,
                                             proto::Done*) {
  return ToGrpc(Receive<proto::Priorities>(*context, *reader));
}

grpc::Status ReplayService::Insert(grpc::ServerContext* context,
                                   grpc::ServerReaderWriter<proto::Done, proto::Block>* stream) {
  return ToGrpc(Receive<proto::Block>(*context, *stream));
}

grpc::Status ReplayService::Finish(grpc::ServerContext* context, const proto::Farewell* request,
                                   proto::Done*) {
  return ForRun(*context, request->run(), [&] {
    const absl::MutexLock lock(mutex_);
    ending_ = StatusOf(request->ending());
    return absl::OkStatus();
  });
}

absl::Status ReplayService::AwaitEnding(double patience) {
  const absl::MutexLock lock(mutex_);
  for (int alone = 0; alone < TicksIn(patience); alone = calls_of_run_ > 0 ? 0 : alone + 1) {
    mutex_.AwaitWithTimeout(absl::Condition(this, &ReplayService::Ended), kTick);
    if (ending_) return *ending_;
  }
  return absl::NotFoundError(absl::StrCat("no learner has been here for ", patience, " s"));
}

}  // namespace apex
