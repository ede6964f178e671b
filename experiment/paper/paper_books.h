// The accounts of a run on paper: they take over from its test, and go on through new bars.
#pragma once

#include <vector>

#include "evaluation/backtest/out_of_sample.h"
#include "experiment/paper/journal.h"
#include "experiment/stored_run.h"

namespace apex {

// Trades the run's own test again, without selling at its end, and starts `state` from there.
absl::Status TakeOver(const StoredRun& run, const Universe& universe, Span test, PaperState& state);

class PaperBooks {
 public:
  // `dates` run from the test's first to the last that may be traded. A symbol that is new to the
  // journal joins it. The references must outlive the books.
  static absl::StatusOr<PaperBooks> Open(const Universe& universe, Span dates, Journal& journal);

  const Portfolio& portfolio() const { return portfolio_; }
  // Whether there are new bars, or changes to note.
  bool has_news() const { return has_news_; }
  // The rows of a sleeve that have not been traded yet.
  Span NewRows(size_t sleeve) const;
  const Holding& decided(size_t sleeve) const { return SymbolOf(sleeve).decided; }

  // Trades the new bars, and adds them to the journal. Each course has a sleeve's new decisions. It
  // may begin a row early, and then replaces the order that waits.
  void Trade(const std::vector<Course>& courses);

 private:
  PaperBooks(Portfolio portfolio, Journal& journal)
      : portfolio_(std::move(portfolio)), journal_(&journal) {}

  PaperState::Symbol& SymbolOf(size_t sleeve) const {
    return journal_->state().symbols[portfolio_.sleeves[sleeve].market->bars.symbol];
  }
  void Note(const std::string& note);
  void AllowForRestatements();
  Book Carry(const Strategy& strategy, int first_date,
             PaperState::Account PaperState::Symbol::* account, double& idle_interest) const;
  // `before` has each sleeve's target and position before the books' first rows.
  void WriteRows(const Book& book, const Book& buy_and_hold,
                 const std::vector<std::pair<double, double>>& before);

  Portfolio portfolio_;
  Journal* journal_;
  bool has_news_ = false;
};

}  // namespace apex
