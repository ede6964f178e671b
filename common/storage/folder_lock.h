// Keeps two runs out of one folder.
#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "common/status.h"

namespace apex {

// The system releases the lock when its process ends, in whatever way.
class FolderLock {
 public:
  // Makes the run folder and its logs if need be. Waits up to `seconds` for another `holder`, and
  // then gives kAlreadyExists.
  static absl::StatusOr<FolderLock> Take(const std::filesystem::path& folder,
                                         const std::string& holder, double seconds);

  // Locks the folder itself, which leaves nothing in it, and waits for as long as that takes. A
  // folder that may not be read gives a lock on nothing.
  static absl::StatusOr<FolderLock> Await(const std::filesystem::path& folder);

  FolderLock(FolderLock&& other) noexcept : file_(std::exchange(other.file_, -1)) {}
  FolderLock& operator=(FolderLock&& other) noexcept {
    std::swap(file_, other.file_);
    return *this;
  }
  ~FolderLock();

 private:
  explicit FolderLock(int file) : file_(file) {}

  int file_;
};

}  // namespace apex
