#include "learner/service/learner_server.h"

#include <chrono>

#include "absl/time/clock.h"
#include "proto/replay.grpc.pb.h"

namespace apex {

LearnerServer::LearnerServer(Role& role, LearnerOptions options)
    : role_(role), options_(std::move(options)), parameters_(options_.replay, restarts_) {}

absl::Status LearnerServer::Serve(std::vector<grpc::Service*> more) {
  more.push_back(&parameters_);
  ABSL_ASSIGN_OR_RETURN(server_, role_.Serve(more));
  return absl::OkStatus();
}

std::shared_ptr<grpc::Channel> LearnerServer::OwnChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return server_->InProcessChannel(arguments);
}

void LearnerServer::Attend(uint64_t run) {
  run_ = run;
  attendant_ = std::jthread([this](const std::stop_token& stop) { KeepAttending(stop); });
}

// A replay server that is missing, or that refuses, is reported by whoever needs batches from it.
void LearnerServer::KeepAttending(const std::stop_token& stop) {
  proto::Attendance attendance;
  attendance.set_run(run_);
  for (std::string known; !stop.stop_requested();) {
    const auto channel = role_.Connect(options_.replay, "replay server", stop);
    if (!channel.ok()) continue;
    Call call(stop);
    const auto greetings = proto::Replay::NewStub(*channel)->Attend(&call, attendance);
    bool greeted = false;
    for (proto::Greeting greeting; greetings->Read(&greeting); greeted = true) {
      if (!known.empty() && known != greeting.process()) restarts_.Note("replay");
      known = greeting.process();
      met_replay_ = true;
    }
    if (!greeted && !stop.stop_requested()) absl::SleepFor(kTick);
  }
}

void LearnerServer::Open(std::shared_ptr<const proto::Workload> workload, int slots) {
  parameters_.Open(std::move(workload), slots);
  role_.SetReady();
}

void LearnerServer::DismissReplay(const proto::Ending& ending) const {
  // A replay server that misses this message waits out its patience and fails, so allow time for a
  // busy machine.
  constexpr int kSeconds = 2;
  const int ticks = std::max({1, TicksIn(options_.linger), met_replay_ ? TicksIn(kSeconds) : 0});
  const auto channel = role_.Connect(options_.replay, "replay server", {}, ticks);
  if (!channel.ok()) return;  // A server that is gone needs no telling.
  proto::Farewell farewell;
  farewell.set_run(run_);
  *farewell.mutable_ending() = ending;
  Call call;
  call.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(kSeconds));
  proto::Done done;
  std::ignore = proto::Replay::NewStub(*channel)->Finish(&call, farewell, &done);
}

void LearnerServer::End(const absl::Status& status) {
  const absl::Time leave = absl::Now() + absl::Seconds(options_.linger);
  const proto::Ending ending = EndingOf(status);
  attendant_.request_stop();
  parameters_.Close(ending);
  DismissReplay(ending);
  absl::SleepFor(leave - absl::Now());
  if (server_) StopServing(*server_);
}

}  // namespace apex
