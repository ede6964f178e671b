// Tests of a strategy that needs no training. Each fills the folder `out` with the same results as
// a run has, and returns their text for the terminal.
#pragma once

#include <filesystem>
#include <string>

#include "market/price_file.h"

namespace apex {

struct BacktestRequest {
  Paths prices;
  std::filesystem::path out;
  SettingsLoader load_settings;
};

absl::StatusOr<std::string> BacktestModel(const BacktestRequest& request,
                                          const std::filesystem::path& file);
absl::StatusOr<std::string> BacktestVotes(const BacktestRequest& request,
                                          const std::filesystem::path& file);

// A user's weights, or a run's own targets.
absl::StatusOr<std::string> BacktestPositions(const BacktestRequest& request,
                                              const std::filesystem::path& file);

// A finished run's decisions at other costs. That is the same trial again.
absl::StatusOr<std::string> BacktestRun(const BacktestRequest& request,
                                        const std::filesystem::path& folder);

inline constexpr auto kPolicies = Names("buy_and_hold", "long", "momentum", "moving_average");
absl::StatusOr<std::string> BacktestPolicy(const BacktestRequest& request,
                                           const std::string& policy);

}  // namespace apex
