// The files in a run's checkpoints/ folder. A thread of its own writes them, so that training never
// waits for the disk. Thread-safe.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "common/rpc/metrics.h"
#include "common/status.h"

namespace apex {

class CheckpointStore {
 public:
  explicit CheckpointStore(std::filesystem::path folder);

  // Waits until the queued files are written.
  ~CheckpointStore();

  // Queues a write. The file's previous version is kept as a backup, and the file `outdates` is
  // removed afterwards. A newer body replaces one that is still queued, so a slow disk builds no
  // backlog.
  void Put(const std::string& name, std::string body, const std::string& outdates = "");

  // Returns the latest intact version, if there is one. A damaged file is reported and skipped, and
  // a file of a newer format is an error.
  absl::StatusOr<std::optional<std::string>> Get(const std::string& name);

  // Waits for the disk.
  absl::Status Flush();

  // The first write that failed.
  absl::Status status();

  // Removes every file whose name starts with `prefix`, and does not write those that wait.
  void RemoveAll(const std::string& prefix);

 private:
  struct Pending {
    std::shared_ptr<const std::string> body;
    std::string outdates;
    int64_t serial;
  };

  using Line = std::map<std::string, Pending>;

  // The one that is being written, or is about to be.
  const Line::value_type& FirstInLine() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void KeepWriting();
  absl::Status Write(const std::string& name, const Pending& pending);

  const std::filesystem::path folder_;
  Counter& written_;
  Counter& bytes_;
  absl::Mutex mutex_;
  Line pending_ ABSL_GUARDED_BY(mutex_);  // Until it is on disk.
  int64_t serial_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread writer_;
};

}  // namespace apex
