// A finished run's folder, opened again.
#pragma once

#include <filesystem>

#include "common/settings/settings.h"
#include "evaluation/report/summary.h"

namespace apex {

struct StoredRun {
  // Refuses a folder without a finished run, or with one of a newer format.
  static absl::StatusOr<StoredRun> Open(const std::filesystem::path& folder);

  // The file with each symbol's targets.
  std::filesystem::path RecordFile() const;
  // Gives an auto market.fill the value that the run came to, where one value covers all symbols.
  Settings WithItsFill(Settings given) const;
  // The others that it turned to the next close.
  Strings NextCloseSymbols() const;

  std::filesystem::path folder;
  Settings settings;
  Json summary;
};

}  // namespace apex
