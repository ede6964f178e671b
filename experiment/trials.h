// Counts the trials on a test span, because one of many strategies will do well by luck.
//
// Each summary.json records its trial, under "look". Runs in one parent folder are trials on the
// same span if their spans overlap and some symbol's prices move together there. A run that repeats
// another's trades is the same trial again.
#pragma once

#include <filesystem>
#include <vector>

#include "common/storage/folder_lock.h"
#include "evaluation/backtest/ledger.h"
#include "evaluation/report/summary.h"

namespace apex {

struct Trial {
  // Runs that finish together take turns. Keep this until the run's summary.json is written.
  FolderLock turn;

  int number = 1;               // From 1. A trial never takes the number of one that still exists.
  std::vector<double> sharpes;  // Yearly, of every trial at the span, this one included.
  Json record;                  // For the summary's "look".
};

// For the run in `folder`. `sharpe` is yearly, and NaN if undefined. If the run only scores
// another at other costs, `scored_again` is that one's summary, and the trial is the same.
absl::StatusOr<Trial> CountTrial(const std::filesystem::path& folder, const Portfolio& portfolio,
                                 const Book& book, double sharpe, const Json& scored_again);

}  // namespace apex
