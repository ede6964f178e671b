// What every call between roles has in common: who is calling, and what a failure means.
#pragma once

#include <grpcpp/grpcpp.h>

#include <cmath>
#include <functional>
#include <stop_token>
#include <string>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "common/status.h"
#include "proto/ending.pb.h"

namespace apex {

// How often a thread that waits looks whether it should go on waiting. Patience is counted in
// ticks, and not read off a clock, so that a suspended laptop does not use it up.
inline constexpr absl::Duration kTick = absl::Milliseconds(250);
inline int TicksIn(double seconds) {
  return static_cast<int>(std::ceil(absl::FDivDuration(absl::Seconds(seconds), kTick)));
}

// The context of one call. It says who is calling, and is cancelled when `stop` is requested.
class Call : public grpc::ClientContext {
 public:
  explicit Call(const std::stop_token& stop = {});

 private:
  std::stop_callback<std::function<void()>> cancel_;
};

// Refuses a caller from another build, or with another version of a library.
absl::Status CheckCaller(const grpc::ServerContext& context);

// Random, so that a process can be told from the one that it replaced.
const std::string& ThisProcess();
std::string CallingProcess(const grpc::ServerContext& context);

// Waits until `ready()` holds, or the caller hangs up. Returns whether it holds.
template <typename Ready>
bool AwaitFor(const grpc::ServerContext& caller, absl::Mutex& mutex, const Ready& ready)
    ABSL_SHARED_LOCKS_REQUIRED(mutex) {
  while (!mutex.AwaitWithTimeout(absl::Condition(&ready), kTick)) {
    if (caller.IsCancelled()) return false;
  }
  return true;
}

// Lets calls in progress finish for a moment, then cancels them.
void StopServing(grpc::Server& server);

grpc::Status ToGrpc(const absl::Status& status);

// kUnavailable means that the peer or the link was lost, and that the work can be tried again.
// A peer's refusal is never this user's bad input, so it is never kInvalidArgument.
absl::Status FromGrpc(const grpc::Status& status, std::string_view peer);

// Why a stream broke off that should have gone on.
absl::Status BrokenOff(const grpc::Status& status, std::string_view peer);

// Allows another try after a lost connection, but not when a peer fails again and again.
class Retries {
 public:
  // Logs a loss, pauses and gives OK, or gives the error to end with.
  absl::Status After(const absl::Status& failure);

  void NoteProgress() { failures_ = 0; }

 private:
  int failures_ = 0;
};

proto::Ending EndingOf(const absl::Status& status);
absl::Status StatusOf(const proto::Ending& ending);

// Whether `status` is the coordinator's message that it has refused the run's input.
bool IsDismissal(const absl::Status& status);

}  // namespace apex
