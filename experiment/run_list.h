// The runs in one folder, side by side.
#pragma once

#include <filesystem>
#include <string>

#include "common/status.h"
#include "evaluation/report/summary.h"

namespace apex {

// For each run, by name: its verdict, its main figures and the settings in which the runs differ.
// Folders that hold an unfinished or unreadable run are listed apart.
absl::StatusOr<Json> ListRuns(const std::filesystem::path& folder);

std::string RunListText(const Json& list);

}  // namespace apex
