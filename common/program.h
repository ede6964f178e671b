// What the four programs share: parsing the command line, the settings options, and exit status.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "common/settings/settings.h"
#include "common/status.h"

namespace apex {

// Calls `declare` to add options and get the program's body, parses the command line, runs the
// body, prints its error if any, and returns the exit status.
using ProgramBody = std::function<absl::Status()>;
int RunProgram(int argc, char** argv, const char* description,
               ProgramBody (*declare)(CLI::App&)) noexcept;

// --config, --set, and the flags that stand for single settings.
class SettingsOptions {
 public:
  // Both must outlive parsing.
  void AddTo(CLI::App& command);
  void AddFlag(CLI::App& command, const std::string& flag, const std::string& setting,
               const std::string& type, const std::string& help);

  // --train, --test, --refit and --seed.
  void AddTrainingFlags(CLI::App& command);

  // `base`, overridden by the file, then by --set, then by the flags; checked.
  absl::StatusOr<Settings> Load(Settings base = {}) const;

 private:
  std::string config_;
  std::vector<std::string> assignments_;
  std::vector<std::string> flags_;
};

}  // namespace apex
