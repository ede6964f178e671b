#include "learner/service/worker.h"

#include <deque>
#include <optional>

#include "common/log.h"
#include "common/machine.h"
#include "learner/service/group_run.h"
#include "model/cpu_product.h"
#include "proto/coordinator.grpc.pb.h"

namespace apex {
namespace {

constexpr const char* kLead = "lead learner";
constexpr int kRoundPatiences = 5;

class TrainingThread {
 public:
  TrainingThread(const Workload& workload, LearnerServer& server,
                 const CoordinatorDialer& dial_coordinator)
      : workload_(workload), server_(server), dial_coordinator_(dial_coordinator) {}

  absl::Status Run(const std::stop_token& stop) {
    PrepareComputeThread();
    while (!stop.stop_requested()) {
      const absl::Status status = TakeGroup(stop);
      if (ending_) return StatusOf(*ending_);
      if (status.ok() || stop.stop_requested()) continue;
      ABSL_RETURN_IF_ERROR(retries_.After(status));
      lead_ = replay_ = nullptr;
    }
    return absl::OkStatus();
  }

  Stall& stall() { return stall_; }

 private:
  absl::Status TakeGroup(const std::stop_token& stop) {
    if (!lead_) {
      // Connect to the replay server first, so that a learner without one never holds a group.
      ABSL_ASSIGN_OR_RETURN(
          replay_, server_.role().Connect(server_.replay_address(), "replay server", stop));
      ABSL_ASSIGN_OR_RETURN(lead_, dial_coordinator_(stop));
    }
    Call call(stop);
    const auto stream = proto::Coordinator::NewStub(lead_)->Train(&call);
    proto::Report request;
    request.mutable_request()->set_run(server_.run());
    request.mutable_request()->set_host(HostName());
    proto::Task task;
    if (!stream->Write(request) || !stream->Read(&task)) return BrokenOff(stream->Finish(), kLead);
    if (task.has_ending()) {
      ending_ = task.ending();
      return absl::OkStatus();
    }

    // Only a checkpoint or a result counts as progress, because a later attempt would repeat
    // anything else.
    const auto report = [&](proto::Report& message) {
      message.set_restarts(server_.restarts().Take());
      if (!stream->Write(message)) return BrokenOff(stream->Finish(), kLead);
      if (message.has_result() || !message.checkpoint().empty()) retries_.NoteProgress();
      return absl::OkStatus();
    };
    ABSL_RETURN_IF_ERROR(
        RunGroup(std::move(task), {workload_, server_, replay_, stall_, report}, stop));
    return FromGrpc(stream->Finish(), kLead);
  }

  const Workload& workload_;
  LearnerServer& server_;
  const CoordinatorDialer& dial_coordinator_;
  std::shared_ptr<grpc::Channel> lead_;
  std::shared_ptr<grpc::Channel> replay_;
  Stall stall_;
  Retries retries_;
  std::optional<proto::Ending> ending_;
};

absl::Status Stalled(const Workload& workload, LearnerServer& server) {
  const int missing = server.parameters().FreeSlots();
  const int slots = workload.settings().train_actors;
  return absl::DeadlineExceededError(absl::StrCat(
      "no batches came for ", server.role().patience(), " s: ",
      missing > 0 ? absl::StrCat("train.actors is ", slots, ", and only ", slots - missing,
                                 " actors are here")
                  : "the actors or the replay server are stuck, or need a longer --patience; "
                    "see their logs"));
}

}  // namespace

absl::Status RunWorker(const Workload& workload, LearnerServer& server,
                       const CoordinatorDialer& dial_coordinator, const std::stop_token& stop) {
  DeclareTrainingMetrics();
  absl::Mutex mutex;
  std::optional<absl::Status> outcome;  // The first that any thread comes to.
  const auto settle = [&](const absl::Status& status) {
    const absl::MutexLock lock(mutex);
    if (!outcome) outcome = status;
  };
  const std::stop_callback on_stop(stop, [&] { settle(absl::OkStatus()); });

  std::deque<TrainingThread> trainers;
  std::vector<std::jthread> threads;
  while (threads.size() < std::min<size_t>(UsableCores(), workload.groups())) {
    threads.emplace_back([&, &trainer = trainers.emplace_back(workload, server, dial_coordinator)](
                             const std::stop_token& own) {
      try {
        settle(trainer.Run(own));
      } catch (const std::exception& error) {  // LibTorch throws, and so does a lack of memory.
        settle(StatusOf(error));
      }
    });
  }

  const auto settled = [&] { return outcome.has_value(); };
  const absl::MutexLock lock(mutex);
  while (!mutex.AwaitWithTimeout(absl::Condition(&settled), kTick)) {
    for (TrainingThread& trainer : trainers) {
      const auto [doing, ticks] = trainer.stall().Tick();
      const int patience = server.role().patience_ticks();
      if (doing == Stall::Doing::kWaiting && ticks > patience) outcome = Stalled(workload, server);
      // Such a thread cannot be stopped, so the whole process has to be replaced.
      if (ticks > kRoundPatiences * patience) {
        LogFatal("a round of training has hung, or needs a longer --patience");
      }
    }
  }
  for (std::jthread& thread : threads) thread.request_stop();
  return outcome.value_or(absl::OkStatus());
}

}  // namespace apex
