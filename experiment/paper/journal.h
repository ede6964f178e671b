// A run's folder on paper: files that only grow, and the state from which they go on.
//
// New rows are first stored with the state, in one file that is replaced as a whole, and only then
// added to their files. Whoever opens the journal next finishes that, so a kill loses nothing, and
// no row that anyone has seen is ever taken back.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "common/storage/folder_lock.h"
#include "evaluation/backtest/ledger.h"
#include "evaluation/report/summary.h"
#include "model/model_file.h"

namespace apex {

inline constexpr const char* kPaperFolder = "paper";
inline constexpr const char* kNotesFile = "notes.txt";

struct PaperState {
  // Rows of the prices can shift, so each is stored as its time.
  struct Account {
    Ledger::State::Part part;
    Time entry_time = 0;
  };
  struct Symbol {
    Time first_bar = 0;  // That it traded.
    Account strategy;
    Account buy_and_hold;
    Holding decided;  // The last decision.
    // The latest bars that it has seen, to tell when a vendor changes them.
    std::vector<Time> times;
    std::vector<float> closes;  // Adjusted.
  };

  std::map<std::string, Symbol> symbols;
  double idle_interest = 0;
  double buy_and_hold_idle_interest = 0;

  // On each date so far, from the test's last on.
  std::vector<Time> times;
  std::vector<double> equity;
  std::vector<double> buy_and_hold;

  // Of the test's log returns.
  double test_mean = 0;
  double test_spread = 0;
  int test_bars = 0;

  Strings models;  // For each walk after the run's own, its file within the journal's folder.
  Json choices;    // See Continuation.

  int judged_bars = 0;
  Json verdict;  // On those bars.
  Strings notes;
};

class Journal {
 public:
  // Waits for any other process that has it open.
  static absl::StatusOr<Journal> Open(const std::filesystem::path& run);

  const std::filesystem::path& folder() const { return folder_; }
  // It has no times before the first commit.
  PaperState& state() { return state_; }

  // Adds to a file at the next commit. `header` comes first if the file is new.
  void Add(const std::string& file, std::string_view header, std::string_view text);
  absl::Status Commit();

 private:
  Journal(std::filesystem::path folder, FolderLock lock)
      : folder_(std::move(folder)), lock_(std::move(lock)) {}

  absl::Status WriteAdditions();

  std::filesystem::path folder_;
  FolderLock lock_;
  PaperState state_;
  // By file: its length before the latest addition, and that addition.
  std::map<std::string, std::pair<size_t, std::string>> additions_;
};

}  // namespace apex
