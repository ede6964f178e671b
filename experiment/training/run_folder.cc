#include "experiment/training/run_folder.h"

#include <algorithm>

#include "absl/crc/crc32c.h"
#include "absl/time/clock.h"
#include "common/identity.h"
#include "common/log.h"
#include "common/machine.h"
#include "common/settings/difference.h"
#include "common/storage/files.h"
#include "common/storage/packed.h"
#include "common/storage/run_layout.h"
#include "common/storage/serialize.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

std::string Describe(const proto::SeriesFingerprint& fingerprint) {
  return absl::StrCat(fingerprint.bars(), " bars from ", FormatTime(fingerprint.first()), " to ",
                      FormatTime(fingerprint.last()));
}

}  // namespace

SeriesFingerprints FingerprintsOf(const std::vector<Bars>& series) {
  SeriesFingerprints fingerprints;
  for (const Bars& bars : series) {
    absl::crc32c_t checksum = absl::ComputeCrc32c(BytesOf(bars.time));
    for (const auto column : kBarColumns) {
      checksum = absl::ExtendCrc32c(checksum, BytesOf(bars.*column));
    }
    for (const UserColumn& column : bars.user_columns) {
      checksum = absl::ExtendCrc32c(checksum, BytesOf(column.values));
    }
    proto::SeriesFingerprint& fingerprint = *fingerprints.Add();
    fingerprint.set_symbol(bars.symbol);
    fingerprint.set_bars(bars.size());
    fingerprint.set_first(bars.time.front());
    fingerprint.set_last(bars.time.back());
    fingerprint.set_checksum(static_cast<uint32_t>(checksum));
  }
  return fingerprints;
}

absl::StatusOr<RunFolder> RunFolder::Open(const fs::path& path, bool resume, double lock_seconds) {
  RunFolder folder;
  folder.path_ = path;
  folder.start_ = folder.noted_ = absl::Now();
  folder.store_ = std::make_shared<CheckpointStore>(path / kCheckpointsFolder);
  folder.record_.set_id(UniqueNumber());
  std::error_code error;
  if (resume && fs::is_directory(path / kCheckpointsFolder, error)) {
    ABSL_ASSIGN_OR_RETURN(folder.lock_, FolderLock::Take(path, "learner", lock_seconds));
    if (CheckRunFolderIsFree(path).ok()) return folder;
    ABSL_ASSIGN_OR_RETURN(const std::optional<std::string> body, folder.store_->Get(kRunRecord));
    folder.resumed_ = body && folder.record_.ParseFromString(*body);
    folder.start_ -= absl::Seconds(folder.record_.seconds());
    if (!folder.resumed_) {
      return BadInput(path.string(), " has no whole record of a run in ", kCheckpointsFolder,
                      "/, so it cannot be resumed; choose another --out");
    }
  }
  if (!folder.resumed_) {
    ABSL_RETURN_IF_ERROR(CheckRunFolderIsFree(path));
  }
  return folder;
}

bool RunFolder::finished() const { return resumed_ && IsFinished(path_); }

Paths RunFolder::RecordedPrices() const {
  return {record_.price_files().begin(), record_.price_files().end()};
}

absl::Status RunFolder::CheckSettings(const Settings& settings) const {
  if (!resumed_) return absl::OkStatus();
  Settings recorded = PlainDefaults();
  ABSL_RETURN_IF_ERROR(ApplyToml(record_.settings(), "the run's record", recorded));
  const auto difference = FirstDifference(recorded, settings);
  if (!difference) return absl::OkStatus();
  return BadInput(path_.string(), " was started with ", difference->first,
                  ", and cannot go on with ", difference->second,
                  "; for other settings, choose another --out");
}

absl::Status RunFolder::CheckPrices(const SeriesFingerprints& fingerprints) const {
  if (!resumed_) return absl::OkStatus();
  const auto refuse = [&](const auto&... parts) {
    return BadInput("the prices have changed since ", path_.string(), " was started: ", parts...,
                    ". Give the original files, or choose another --out");
  };
  const SeriesFingerprints& recorded = record_.series();
  if (fingerprints.size() != recorded.size()) {
    return refuse("there were ", recorded.size(), " symbols, and there are ", fingerprints.size());
  }
  for (int i = 0; i < fingerprints.size(); ++i) {
    const proto::SeriesFingerprint& was = recorded[i];
    const proto::SeriesFingerprint& is = fingerprints[i];
    const std::string name = was.symbol().empty() ? "the file" : was.symbol();
    if (was.symbol() != is.symbol()) return refuse(name, " has given way to ", is.symbol());
    if (Describe(was) != Describe(is)) {
      return refuse(name, " had ", Describe(was), ", and has ", Describe(is));
    }
    if (was.checksum() != is.checksum())
      return refuse(name, " has other values in its ", Describe(is));
  }
  return absl::OkStatus();
}

absl::Status RunFolder::Begin(const Paths& prices, const SeriesFingerprints& fingerprints,
                              const Settings& settings, int group_size) {
  if (!lock_) {
    ABSL_ASSIGN_OR_RETURN(lock_, FolderLock::Take(path_, "learner", 0));
    ABSL_RETURN_IF_ERROR(CheckRunFolderIsFree(path_));
  }
  ABSL_RETURN_IF_ERROR(LogToFile(LogFileOf(path_, "learner")));
  if (resumed_ && record_.build() != kBuild) {
    Warn("another build began this run, so its model may differ from an undisturbed one's");
  }
  record_.set_build(kBuild);
  record_.set_group_size(group_size);
  record_.set_settings(PlainToml(settings));
  record_.clear_price_files();
  for (const fs::path& file : prices) record_.add_price_files(fs::absolute(file).string());
  *record_.mutable_series() = fingerprints;
  // The record is written twice, so that it has a backup from the start.
  for (int copy = 0; copy < 2; ++copy) {
    ABSL_RETURN_IF_ERROR(StoreRecord());
    ABSL_RETURN_IF_ERROR(store_->Flush());
  }
  return WriteFile(path_ / kSettingsFile, CommentedToml(settings));
}

absl::Status RunFolder::StoreRecord() {
  ABSL_ASSIGN_OR_RETURN(std::string record, Serialize(record_, "the run's record"));
  store_->Put(kRunRecord, std::move(record));
  return absl::OkStatus();
}

absl::Status RunFolder::Note(int restarts, absl::Duration interval) {
  if (restarts == 0 && absl::Now() - noted_ < interval) return absl::OkStatus();
  noted_ = absl::Now();
  record_.set_restarts(record_.restarts() + restarts);
  record_.set_seconds(Seconds());
  return StoreRecord();
}

void RunFolder::Finish() { store_->RemoveAll(kGroupPrefix); }

double RunFolder::Seconds() const { return absl::ToDoubleSeconds(absl::Now() - start_); }

}  // namespace apex
