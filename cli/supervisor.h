// Runs the three roles, joined by Unix sockets in a private folder, and replaces any that dies or
// hangs.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/rpc/addresses.h"
#include "common/settings/settings.h"

namespace apex {

struct Training {
  std::vector<std::filesystem::path> prices;  // A resumed run knows its own.
  std::filesystem::path out;
  Settings settings;
  std::filesystem::path continuation;  // See TrainingOptions.
  double patience = kDefaultPatience;
  double checkpoint_seconds = kDefaultCheckpointSeconds;
  std::optional<HostAndPort> metrics;  // The first of one port for each process.
};

// Returns the learner's exit status. It has printed its own result or error. An interruption is
// kCancelled.
absl::StatusOr<int> Supervise(const Training& training);

}  // namespace apex
