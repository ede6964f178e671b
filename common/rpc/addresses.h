// Where roles listen, and who can reach them there.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "common/rpc/role_options.h"
#include "common/status.h"

namespace apex {

struct HostAndPort {
  std::string host;
  int port = 0;
};

// Refuses, without `tls`, an address that another machine could reach. `flag` names it in errors.
absl::StatusOr<HostAndPort> CheckPort(const std::string& flag, const std::string& address,
                                      bool tls);

// Refuses a socket's path that gRPC would read as something else.
absl::Status CheckAddress(const std::string& flag, const std::string& address);

// The folder for temporary files, or /tmp if sockets cannot be named in that one.
std::filesystem::path FolderForSockets();

enum class Server : uint8_t { kReplay, kLearner };

// Checks `address`, or gives an empty one the server's default. With TLS that is a port on
// loopback. Without, it is a socket in a folder that only this user can enter, which is made if
// need be.
absl::Status FillInAddress(Server server, const RoleOptions& options, std::string& address);

// Whether a server already answers at a socket's address. gRPC would replace that socket without an
// error.
bool IsSocketInUse(const std::string& address);

}  // namespace apex
