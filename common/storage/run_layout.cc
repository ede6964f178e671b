#include "common/storage/run_layout.h"

#include "common/storage/files.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

bool HoldsRun(const fs::path& path) {
  std::error_code error;
  return fs::exists(path / kSettingsFile, error) && fs::exists(path / kCheckpointsFolder, error);
}

}  // namespace

fs::path LogFileOf(const fs::path& run, std::string_view process) {
  return run / kLogsFolder / absl::StrCat(process, ".log");
}

fs::path LockFileOf(const fs::path& run, std::string_view holder) {
  return run / kLogsFolder / absl::StrCat(".", holder, ".lock");
}

bool IsFinished(const fs::path& run) {
  std::error_code error;
  return fs::exists(run / kSummaryFile, error);
}

fs::file_time_type LastProgress(const fs::path& run) {
  fs::file_time_type last = fs::file_time_type::min();
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(run / kCheckpointsFolder, gone)) {
    if (entry.path().extension() == kCheckpointEnding ||
        entry.path().extension() == kResultEnding) {
      last = std::max(last, entry.last_write_time(gone));
    }
  }
  return last;
}

absl::StatusOr<Settings> SettingsToResume(const fs::path& run) {
  if (!HoldsRun(run)) return BadInput(run.string(), " holds no run to resume");
  const fs::path file = run / kSettingsFile;
  Settings settings = PlainDefaults();
  ABSL_ASSIGN_OR_RETURN(const std::string toml, ReadFile(file, size_t{1} << 20));
  ABSL_RETURN_IF_ERROR(ApplyToml(toml, file.string(), settings));
  return settings;
}

absl::Status CheckRunFolderIsFree(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) return absl::OkStatus();
  // The record comes first and the settings next. A run has begun once it has both.
  bool free = fs::is_directory(path, error);
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    const std::string name = entry.path().filename();
    // A volume's root has lost+found.
    free = free && (name == kLogsFolder || name == kCheckpointsFolder || name == "lost+found" ||
                    name == absl::StrCat(kSettingsFile, ".partial"));
  }
  for (const fs::directory_entry& entry :
       fs::directory_iterator(path / kCheckpointsFolder, error)) {
    free = free && entry.path().stem().stem() == kRunRecord;
  }
  if (free) return absl::OkStatus();
  const bool unfinished = HoldsRun(path) && !IsFinished(path);
  return BadInput(path.string(), " already exists and is never overwritten; choose another --out",
                  unfinished ? ", or go on with its run by --resume" : "");
}

}  // namespace apex
