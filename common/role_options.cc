#include "common/role_options.h"

#include <arpa/inet.h>

#include <CLI/CLI.hpp>

#include "absl/strings/numbers.h"

namespace apex {
namespace {

bool IsLoopback(const std::string& host) {
  in_addr ip{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace

void AddRoleOptions(CLI::App& app, RoleOptions& options) {
  app.add_option("--listen", options.listen, "For gRPC: unix:PATH or HOST:PORT")
      ->type_name("ADDRESS")
      ->capture_default_str();
  app.add_option("--metrics", options.metrics, "Serve /metrics, /healthz and /readyz here")
      ->type_name("HOST:PORT");
  app.add_option("--tls", options.tls, "The folder from `apex certs`; needed beyond loopback")
      ->type_name("DIR");
  AddPatienceOption(app, options.patience);
}

void AddPatienceOption(CLI::App& app, double& patience) {
  app.add_option("--patience", patience,
                 "Seconds to wait for a peer or for progress. A process that is silent for an "
                 "eighth of it counts as hung")
      ->check(CLI::Range(1.0, 1e6))
      ->capture_default_str();
}

void AddCheckpointOption(CLI::App& app, double& seconds) {
  app.add_option("--checkpoint-every", seconds, "Seconds between a group's checkpoints")
      ->check(CLI::Range(0.0, 1e9))
      ->capture_default_str();
}

absl::StatusOr<HostAndPort> CheckPort(const std::string& flag, const std::string& address,
                                      bool tls) {
  const size_t colon = address.rfind(':');
  HostAndPort parts{address.substr(0, colon)};
  if (colon == std::string::npos || !absl::SimpleAtoi(address.substr(colon + 1), &parts.port) ||
      parts.port < 1 || parts.port > 65535) {
    return BadInput(flag, " takes HOST:PORT, not ", address);
  }
  if (tls || IsLoopback(parts.host)) return parts;
  return BadInput("refusing ", flag, " ", address, ": other machines could reach it, which needs ",
                  "mutual TLS. Use 127.0.0.1:", parts.port,
                  ", or give each role --tls DIR with the files from `apex certs --out DIR`");
}

}  // namespace apex
