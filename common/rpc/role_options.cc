#include "common/rpc/role_options.h"

#include <CLI/CLI.hpp>

namespace apex {

void AddRoleOptions(CLI::App& app, RoleOptions& options) {
  app.add_option("--listen", options.listen, "For gRPC: unix:PATH or HOST:PORT")
      ->type_name("ADDRESS");
  app.add_option("--metrics", options.metrics, "Serve /metrics, /healthz and /readyz here")
      ->type_name("HOST:PORT");
  app.add_option("--tls", options.tls, "The folder from `apex certs`; needed beyond loopback")
      ->type_name("DIR");
  AddPatienceOption(app, options.patience);
  app.add_flag(
      "--succeed-when-dismissed", options.succeed_when_dismissed,
      "Exit with 0 when the lead refuses the run's input, so that nothing restarts this role");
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

}  // namespace apex
