// The command-line options that change settings.
#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "common/settings/settings.h"

namespace apex {

// --config, --set, and the flags that stand for single settings.
class SettingsOptions {
 public:
  // This object and `command` must outlive parsing.
  void AddTo(CLI::App& command);
  void AddFlag(CLI::App& command, const std::string& flag, const std::string& setting,
               const std::string& type, const std::string& help);

  // --train, --test, --refit and --seed.
  void AddTrainingFlags(CLI::App& command);
  // --over and --tries.
  void AddSearchFlags(CLI::App& command);

  // Applies the file, then --set, then the flags to `base`, and checks the result. If `base` is the
  // defaults and the user's choices lead to the plain method, its defaults are used.
  absl::StatusOr<Settings> Load(const Settings& base = {}) const;

  // Calls Load. This object must outlive it.
  SettingsLoader Loader() const {
    return [this](const Settings& base) { return Load(base); };
  }

 private:
  std::string config_;
  std::vector<std::string> assignments_;
  std::vector<std::string> flags_;
  std::vector<std::string> over_;
};

}  // namespace apex
