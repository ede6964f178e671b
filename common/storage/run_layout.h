// The names of the files in a run folder, and what they say about the state of its run.
#pragma once

#include <filesystem>
#include <string>

#include "common/settings/settings.h"

namespace apex {

inline constexpr const char* kSettingsFile = "settings.toml";
inline constexpr const char* kModelFile = "model.apex";
inline constexpr const char* kRefitFile = "refit.apex";
inline constexpr const char* kReportFile = "report.html";
inline constexpr const char* kEquityFile = "equity.csv";
inline constexpr const char* kSymbolEquityFile = "symbol_equity.csv";
inline constexpr const char* kTradesFile = "trades.csv";
inline constexpr const char* kVotesFile = "votes.csv";
inline constexpr const char* kSummaryFile = "summary.json";  // Written last.
inline constexpr const char* kLogsFolder = "logs";
inline constexpr const char* kCheckpointsFolder = "checkpoints";

// In the checkpoints' folder. A group's files are named like group-3.cut and group-3.done.
inline constexpr const char* kRunRecord = "run";
inline constexpr const char* kGroupPrefix = "group-";
inline constexpr const char* kCheckpointEnding = ".cut";
inline constexpr const char* kResultEnding = ".done";

std::filesystem::path LogFileOf(const std::filesystem::path& run, std::string_view process);

// The file that the process named `holder` locks while it works in the folder.
std::filesystem::path LockFileOf(const std::filesystem::path& run, std::string_view holder);

bool IsFinished(const std::filesystem::path& run);

// When a group last wrote a checkpoint or a result.
std::filesystem::file_time_type LastProgress(const std::filesystem::path& run);

// The settings that a resumed run starts from. Refuses a folder in which no run has begun.
absl::StatusOr<Settings> SettingsToResume(const std::filesystem::path& run);

// Refuses a path that holds anything but what a run leaves when it is killed before it has begun.
absl::Status CheckRunFolderIsFree(const std::filesystem::path& path);

}  // namespace apex
