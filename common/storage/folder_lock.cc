#include "common/storage/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "absl/time/clock.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"

namespace apex {

namespace fs = std::filesystem;

absl::StatusOr<FolderLock> FolderLock::Take(const fs::path& folder, const std::string& holder,
                                            double seconds) {
  ABSL_RETURN_IF_ERROR(MakeFolder(folder / kLogsFolder));
  // The lock is on a file, because a network file system can lock only what is open for writing.
  const fs::path path = LockFileOf(folder, holder);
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
