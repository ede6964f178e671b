#include "learner/coordinator/checkpoint_store.h"

#include <algorithm>

#include "common/log.h"
#include "common/storage/files.h"
#include "common/storage/sealed.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

constexpr FileKind kCheckpoint{"APEXCKPT", "checkpoint", 1};
constexpr const char* kBefore = ".before";

}  // namespace

CheckpointStore::CheckpointStore(fs::path folder)
    : folder_(std::move(folder)),
      written_(CounterNamed("apex_learner_checkpoints_total", "Checkpoint files written.")),
      bytes_(CounterNamed("apex_learner_checkpoint_bytes_total", "Their bytes.")),
      writer_([this] { KeepWriting(); }) {}

CheckpointStore::~CheckpointStore() {
  const absl::MutexLock lock(mutex_);
  closing_ = true;
}

void CheckpointStore::Put(const std::string& name, std::string body, const std::string& outdates) {
  auto shared = std::make_shared<const std::string>(std::move(body));
  const absl::MutexLock lock(mutex_);
  // A file that is put again keeps its place in the queue, so that every file gets its turn.
  const int64_t serial = pending_.contains(name) ? pending_.at(name).serial : ++serial_;
  pending_[name] = {std::move(shared), outdates, serial};
}

absl::Status CheckpointStore::Write(const std::string& name, const Pending& pending) {
  std::error_code absent;
  fs::create_directory(folder_, absent);
  const std::string& body = *pending.body;
  ABSL_RETURN_IF_ERROR(
      WriteParts(folder_ / name, {HeaderFor(kCheckpoint, body), body}, folder_ / (name + kBefore)));
  written_.Increment();
  bytes_.Increment(static_cast<double>(body.size()));
  if (!pending.outdates.empty()) {
    for (const char* ending : {"", kBefore})
      fs::remove(folder_ / (pending.outdates + ending), absent);
  }
  return absl::OkStatus();
}

const CheckpointStore::Line::value_type& CheckpointStore::FirstInLine() const {
  return *std::ranges::min_element(pending_, {}, [](auto& entry) { return entry.second.serial; });
}

void CheckpointStore::KeepWriting() {
  const auto due = [this] {
    mutex_.AssertReaderHeld();
    return closing_ || !pending_.empty();
  };
  while (true) {
    std::pair<std::string, Pending> next;
    {
      const absl::MutexLock lock(mutex_, absl::Condition(&due));
      if (pending_.empty()) return;
      next = FirstInLine();
    }
    const auto& [name, pending] = next;
    const absl::Status status = Write(name, pending);
    const absl::MutexLock lock(mutex_);
    status_.Update(status);
    if (!status.ok()) return;
    pending_.at(name).serial = ++serial_;
    if (pending_.at(name).body == pending.body) pending_.erase(name);
  }
}

absl::StatusOr<std::optional<std::string>> CheckpointStore::Get(const std::string& name) {
  if (const absl::MutexLock lock(mutex_); pending_.contains(name)) return *pending_.at(name).body;
  for (const fs::path& path : {folder_ / name, folder_ / (name + kBefore)}) {
    std::error_code error;
    if (!fs::exists(path, error)) continue;
    ABSL_ASSIGN_OR_RETURN(const std::string file, ReadFile(path, size_t{1} << 31));
    const absl::StatusOr<std::string_view> body = Within(path.string(), Unseal(kCheckpoint, file));
    if (body.ok()) return std::string(*body);
    if (IsNewer(kCheckpoint, file)) return body.status();
    Warn(absl::StrCat(path.string(), " is damaged, so what came before it is used"));
    // The damaged file is renamed, or the next write would keep it as the backup in place of the
    // good one.
    fs::rename(path, fs::path(path) += ".damaged", error);
  }
  return std::nullopt;
}

absl::Status CheckpointStore::Flush() {
  const auto idle = [this] {
    mutex_.AssertReaderHeld();
    return pending_.empty() || !status_.ok();
  };
  const absl::MutexLock lock(mutex_, absl::Condition(&idle));
  return status_;
}

absl::Status CheckpointStore::status() {
  const absl::MutexLock lock(mutex_);
  return status_;
}

void CheckpointStore::RemoveAll(const std::string& prefix) {
  if (const absl::MutexLock lock(mutex_); !pending_.empty()) {
    const std::string begun = FirstInLine().first;
    std::erase_if(pending_, [&](const auto& entry) {
      return entry.first != begun && entry.first.starts_with(prefix);
    });
  }
  Flush().IgnoreError();
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (entry.path().filename().string().starts_with(prefix)) fs::remove(entry.path(), ignored);
  }
}

}  // namespace apex
