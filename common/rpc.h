// gRPC servers and channels, set up the same way for every role.
#pragma once

#include <grpcpp/grpcpp.h>

#include <memory>
#include <string>

#include "absl/time/time.h"
#include "common/status.h"

namespace apex {

inline constexpr const char* kDefaultReplayAddress = "127.0.0.1:7701";
inline constexpr const char* kDefaultLearnerAddress = "127.0.0.1:7702";

// How often a handler that is waiting looks whether its caller is still there.
inline constexpr absl::Duration kHangUpCheck = absl::Milliseconds(250);

// Accepts unix:PATH, or a port on loopback. The protocol has no authentication, so nothing that
// another machine could reach is accepted.
absl::Status CheckListenAddress(const std::string& address);

absl::StatusOr<std::unique_ptr<grpc::Server>> Serve(const std::string& address,
                                                    grpc::Service& service);

// Lets calls in progress finish for a moment, then cancels them.
void StopServing(grpc::Server& server);

// Waits for the peer, so that roles may start in any order. `peer` names it in the error.
absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const std::string& address,
                                                       std::string_view peer);

grpc::Status ToGrpc(const absl::Status& status);

// A peer's refusal is never this user's bad input, so kInvalidArgument becomes kInternal.
absl::Status FromGrpc(const grpc::Status& status, std::string_view peer);

}  // namespace apex
