// What the three roles share: their options, TLS, gRPC servers and channels, and metrics.
#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "common/rpc/addresses.h"
#include "common/rpc/metrics.h"
#include "common/rpc/role_options.h"
#include "common/rpc/rpc.h"

namespace apex {

// Thread-safe, but for SetReady.
class Role {
 public:
  // Checks the addresses before anything else.
  static absl::StatusOr<Role> Start(const std::string& name, const RoleOptions& options);

  // On the --listen address, with gRPC's health and reflection services.
  absl::StatusOr<std::unique_ptr<grpc::Server>> Serve(
      const std::vector<grpc::Service*>& services) const;

  // Waits for the peer, so that roles may start and restart in any order: for `ticks`, or else for
  // the role's patience. `peer` names it in the error, which is kNotFound.
  absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const std::string& address,
                                                         std::string_view peer,
                                                         const std::stop_token& stop,
                                                         int ticks = 0) const;

  void SetReady();

  double patience() const { return options_.patience; }
  int patience_ticks() const { return TicksIn(options_.patience); }

 private:
  RoleOptions options_;
  std::shared_ptr<grpc::ServerCredentials> server_credentials_;
  std::shared_ptr<grpc::ChannelCredentials> channel_credentials_;
  std::unique_ptr<MetricsServer> metrics_;
  bool ready_ = false;
};

// What a role other than the coordinator exits with, once it has come to `status`.
absl::Status Outcome(const RoleOptions& options, const absl::Status& status);

}  // namespace apex
