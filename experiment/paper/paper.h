// Carries a trained run on through the bars after its test, as one longer run would have gone on.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "market/price_file.h"

namespace apex {

struct PaperRequest {
  Paths prices;
  std::filesystem::path run;
  SettingsLoader load_settings;
  bool closed_early = false;  // The last trading day is whole, although it is short.
  // Trains the walks that the file `continuation` asks for, into the folder `out`.
  std::function<absl::Status(const Settings& settings, const std::filesystem::path& continuation,
                             const std::filesystem::path& out)>
      train;
};

// Returns the text for the terminal.
absl::StatusOr<std::string> TradeOnPaper(const PaperRequest& request);

}  // namespace apex
