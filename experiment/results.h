// Trades and judges a test, and writes all of a run's results but the model.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "evaluation/backtest/out_of_sample.h"
#include "evaluation/report/summary_parts.h"
#include "market/walks.h"

namespace apex {

struct WalkResult {
  Walk walk;
  VotingRule rule;
  Json chosen = {};  // In a search: the winner's settings.
};

struct Results {
  Paths prices;
  std::string description;  // Of what was tested.
  // What decided: the voters whose record this is, or else `strategy`.
  std::optional<TestRecord> record;
  Strategy strategy;
  std::string overlap;   // See Circumstances.
  std::string doubt;     // See Circumstances.
  Strings remarks;       // On how a user's positions were matched with the prices.
  bool is_trial = true;  // A fixed baseline is no attempt at finding an edge.
  Json scored_again;     // The summary of the run whose trial this is too, if there is one.
  std::vector<WalkResult> walks;   // Empty unless the run trained.
  std::optional<VotingRule> rule;  // The last walk's.
  std::optional<RefitRecord> refit;
  Json training = Json::object();  // More entries for the summary.
};

// Writes summary.json last, so that a folder that has one is complete. Returns the text for the
// terminal.
absl::StatusOr<std::string> WriteResults(const std::filesystem::path& folder,
                                         const Portfolio& portfolio, const Results& results);

}  // namespace apex
