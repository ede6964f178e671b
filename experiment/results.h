// Judges a test, and writes all of a run's results but the model.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "evaluation/backtest/portfolio.h"
#include "evaluation/report/summary_parts.h"
#include "market/walks.h"

namespace apex {

struct WalkResult {
  Walk walk;
  VotingRule rule;
};

struct Results {
  Paths prices;
  std::string strategy;             // What was tested, in words.
  std::string overlap;              // See Circumstances.
  std::string doubt;                // See Circumstances.
  bool is_trial = true;             // A fixed baseline is no attempt at finding an edge.
  std::vector<TestRecord> records;  // One for each sleeve.
  std::vector<WalkResult> walks;    // Empty unless the run trained.
  std::optional<VotingRule> rule;   // The last walk's.
  std::optional<RefitRecord> refit;
  Json training = Json::object();  // More entries for the summary.
};

// Writes summary.json last, so that a folder that has one is complete. Returns the text for the
// terminal.
absl::StatusOr<std::string> WriteResults(const std::filesystem::path& folder,
                                         const Portfolio& portfolio, const Results& results);

}  // namespace apex
