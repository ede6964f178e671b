#include "common/storage/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "absl/time/clock.h"
#include "common/storage/files.h"

namespace apex {

namespace fs = std::filesystem;

bool HoldsRun(const fs::path& path) {
  std::error_code error;
  return fs::exists(path / kSettingsFile, error) && fs::exists(path / kCheckpointsFolder, error);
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
  const bool unfinished = HoldsRun(path) && !fs::exists(path / "summary.json", error);
  return BadInput(path.string(), " already exists and is never overwritten; choose another --out",
                  unfinished ? ", or go on with its run by --resume" : "");
}

absl::StatusOr<FolderLock> FolderLock::Take(const fs::path& folder, const std::string& holder,
                                            double seconds) {
  ABSL_RETURN_IF_ERROR(MakeFolder(folder / kLogsFolder));
  // A file, because a network file system locks only what is open for writing.
  const fs::path path = folder / kLogsFolder / ("." + holder + ".lock");
  FolderLock lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.file_ < 0) return absl::ErrnoToStatus(errno, "cannot open " + path.string());
  constexpr double kPause = 0.02;
  for (double waited = 0; flock(lock.file_, LOCK_EX | LOCK_NB) != 0; waited += kPause) {
    if (errno != EWOULDBLOCK) return absl::ErrnoToStatus(errno, "cannot lock " + path.string());
    if (waited >= seconds)
      return absl::AlreadyExistsError("another run is using " + folder.string());
    absl::SleepFor(absl::Seconds(kPause));
  }
  return lock;
}

absl::StatusOr<FolderLock> FolderLock::Await(const fs::path& folder) {
  FolderLock lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (lock.file_ >= 0 && flock(lock.file_, LOCK_EX) != 0) {
    if (errno != EINTR) return absl::ErrnoToStatus(errno, "cannot lock " + folder.string());
  }
  return lock;
}

FolderLock::~FolderLock() {
  if (file_ >= 0) close(file_);
}

}  // namespace apex
