#include "experiment/paper/journal.h"

#include "common/storage/files.h"
#include "common/storage/sealed.h"

namespace apex {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stance, position, entry)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trade, position, units, entry_price, equity, turnover, costs,
                                   cost_share, resizing_share, carry, profit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Account::State, balance, exposure, value, weight, equity, stance,
                                   open)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Funds, share, rebalances)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Backtest::Pending, target, funds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ledger::State::Part, account, order, trading)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Holding, position, since)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PaperState::Account, part, entry_time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PaperState::Symbol, first_bar, strategy, buy_and_hold, decided,
                                   times, closes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PaperState, symbols, idle_interest, buy_and_hold_idle_interest,
                                   times, equity, buy_and_hold, test_mean, test_spread, test_bars,
                                   models, choices, judged_bars, verdict, notes)

namespace {

namespace fs = std::filesystem;

constexpr FileKind kStateKind{"APEXPAPR", "paper state", 1};
constexpr const char* kStateFile = "state";

}  // namespace

absl::StatusOr<Journal> Journal::Open(const fs::path& run) {
  const fs::path folder = run / kPaperFolder;
  ABSL_ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Await(run));
  Journal journal(folder, std::move(lock));
  if (!fs::exists(folder / kStateFile)) return journal;

  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(folder / kStateFile, INT32_MAX));
  ABSL_ASSIGN_OR_RETURN(const std::string_view body,
                        Within((folder / kStateFile).string(), Unseal(kStateKind, bytes)));
  const Json stored = Json::from_cbor(body);
  stored.at("state").get_to(journal.state_);
  stored.at("additions").get_to(journal.additions_);
  ABSL_RETURN_IF_ERROR(journal.WriteAdditions());
  return journal;
}

void Journal::Add(const std::string& file, std::string_view header, std::string_view text) {
  auto& [length, addition] = additions_[file];
  if (length == 0 && addition.empty()) addition = header;
  addition += text;
}

absl::Status Journal::Commit() {
  std::string body;
  Json::to_cbor({{"state", state_}, {"additions", additions_}}, body);
  ABSL_RETURN_IF_ERROR(MakeFolder(folder_));
  ABSL_RETURN_IF_ERROR(WriteParts(folder_ / kStateFile, {HeaderFor(kStateKind, body), body}));
  return WriteAdditions();
}

absl::Status Journal::WriteAdditions() {
  for (auto& [file, entry] : additions_) {
    auto& [length, addition] = entry;
    const fs::path path = folder_ / file;
    const size_t present = fs::exists(path) ? fs::file_size(path) : 0;
    if (present < length || present > length + addition.size()) {
      return BadInput(path.string(),
                      " has been changed or removed, and the journal cannot go on from it. Restore "
                      "it, or remove ",
                      folder_.string(), " to start again");
    }
    if (present < length + addition.size()) {
      ABSL_RETURN_IF_ERROR(AppendToFile(path, std::string_view(addition).substr(present - length)));
    }
    length += std::exchange(addition, {}).size();
  }
  return absl::OkStatus();
}

}  // namespace apex
