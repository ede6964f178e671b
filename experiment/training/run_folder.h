// A run folder while its run trains: the lock, the checkpoints, and the record of the settings and
// prices that may resume it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "absl/time/time.h"
#include "common/storage/folder_lock.h"
#include "learner/coordinator/checkpoint_store.h"
#include "market/universe.h"
#include "proto/checkpoint.pb.h"

namespace apex {

using SeriesFingerprints = google::protobuf::RepeatedPtrField<proto::SeriesFingerprint>;
SeriesFingerprints FingerprintsOf(const std::vector<Bars>& series);

// Not thread-safe, but for the store.
class RunFolder {
 public:
  // With `resume`, locks a folder that has checkpoints, and reads its record. It waits up
  // to `lock_seconds` for an earlier coordinator to let go. Nothing is written yet.
  static absl::StatusOr<RunFolder> Open(const std::filesystem::path& path, bool resume,
                                        double lock_seconds);

  bool resumed() const { return resumed_; }
  bool finished() const;
  uint64_t id() const { return record_.id(); }

  // What a resumed run was started with.
  Paths RecordedPrices() const;
  std::optional<int> group_size() const {
    return record_.group_size() > 0 ? std::optional(record_.group_size()) : std::nullopt;
  }

  // Each refuses what differs from a resumed run's, and names the difference.
  absl::Status CheckSettings(const Settings& settings) const;
  absl::Status CheckPrices(const SeriesFingerprints& fingerprints) const;

  // Makes the folder if the run is new, and starts the log.
  absl::Status Begin(const Paths& prices, const SeriesFingerprints& fingerprints,
                     const Settings& settings, int group_size);

  // Rewrites the record if `restarts` is not 0, or every `interval`.
  absl::Status Note(int restarts, absl::Duration interval);

  // Drops the groups' files. The record stays, to tell this run from another.
  void Finish();

  const std::shared_ptr<CheckpointStore>& store() const { return store_; }
  int restarts() const { return record_.restarts(); }
  double Seconds() const;  // Of all the coordinators that it has had.

 private:
  absl::Status StoreRecord();

  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
  std::shared_ptr<CheckpointStore> store_;
  proto::RunRecord record_;
  bool resumed_ = false;
  absl::Time start_;  // As if the run had never stopped.
  absl::Time noted_;
};

}  // namespace apex
