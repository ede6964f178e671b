#include "experiment/stored_run.h"

#include "common/storage/files.h"
#include "common/storage/run_layout.h"

namespace apex {

absl::StatusOr<StoredRun> StoredRun::Open(const std::filesystem::path& folder) {
  if (!IsFinished(folder)) return BadInput(folder.string(), " holds no finished run");
  ABSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(folder / kSummaryFile, size_t{1} << 28));
  StoredRun run{folder, PlainDefaults(), Json::parse(text, nullptr, false)};
  const Json& summary = run.summary;
  if (summary.is_object() && summary.contains("format") && summary["format"] > kSummaryFormat) {
    return BadInput(folder.string(), " was written by a newer release");
  }
  for (const char* key : {"data", "market", "test", "evidence"}) {
    if (!summary.contains(key) || !summary[key].is_object()) {
      return BadInput((folder / kSummaryFile).string(), " is damaged, or is no run's summary");
    }
  }
  ABSL_ASSIGN_OR_RETURN(const std::string toml, ReadFile(folder / kSettingsFile, size_t{1} << 20));
  ABSL_RETURN_IF_ERROR(ApplyToml(toml, (folder / kSettingsFile).string(), run.settings));
  return run;
}

std::filesystem::path StoredRun::RecordFile() const {
  return folder / (summary.contains("symbols") ? kSymbolEquityFile : kEquityFile);
}

Settings StoredRun::WithItsFill(Settings given) const {
  if (!given.market_fill && summary["market"].at("fill") == NameOf(Fill::kNextClose))
    given.market_fill = Fill::kNextClose;
  return given;
}

Strings StoredRun::NextCloseSymbols() const {
  return summary["market"].value("next_close_symbols", Strings());
}

}  // namespace apex
