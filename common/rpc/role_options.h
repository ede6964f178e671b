// The options that every role takes.
#pragma once

#include <filesystem>
#include <string>

#include "common/status.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace apex {

// The files in a --tls folder, and the name that its certificate is made out to.
inline constexpr const char* kAuthorityFile = "ca.crt";
inline constexpr const char* kCertificateFile = "tls.crt";
inline constexpr const char* kKeyFile = "tls.key";
inline constexpr const char* kCertificateName = "apex-trader";

inline constexpr double kDefaultPatience = 120;
inline constexpr double kDefaultCheckpointSeconds = 10;

// The seconds after which a process that does not answer counts as hung.
inline double HangSeconds(double patience) { return patience / 8; }

struct RoleOptions {
  std::string listen;
  std::string metrics;
  std::filesystem::path tls;
  double patience = kDefaultPatience;
  bool succeed_when_dismissed = false;
};

// The variables that these options fill in must outlive parsing.
void AddRoleOptions(CLI::App& app, RoleOptions& options);
void AddPatienceOption(CLI::App& app, double& patience);
void AddCheckpointOption(CLI::App& app, double& seconds);

}  // namespace apex
