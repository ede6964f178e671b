// Scores a search's tries on validation data, walk by walk, and says what came of them.
#pragma once

#include <vector>

#include "evaluation/backtest/portfolio.h"
#include "experiment/search/search_space.h"
#include "model/ensemble.h"

namespace apex {

// What an ensemble's timing made on each of the portfolio's dates, after costs. It is the gain that
// the verdict judges, so a try earns nothing by just being long in a rising market.
std::vector<double> GainsOf(const Ensemble& ensemble, const FeatureSet& features,
                            const Portfolio& portfolio);

// A try's score is its mean yearly gain over the walks so far. Every try has one from its first
// stage. A finalist's full training takes the place of that for the present walk.
class Scoreboard {
 public:
  // `tries` must outlive it. `sums` are those of `walks` earlier walks, if the search goes on.
  Scoreboard(const std::vector<Try>& tries, int walks, std::vector<double> sums);

  void BeginWalk(const Portfolio& validation);
  // `gains` is empty for a try whose agents all diverged.
  void AddFirstStage(int index, const std::vector<double>& gains);
  // Returns the score.
  double AddFinal(int index, const std::vector<double>& gains);

  // The best tries of the first stage, in their own order.
  Ints Leaders(int count) const;

  const std::vector<double>& sums() const { return sums_; }
  // The summary's "search".
  Json Describe(int chosen) const;

 private:
  double Yearly(const std::vector<double>& gains) const;
  Json Effects() const;

  const std::vector<Try>& tries_;
  int walks_;
  std::vector<double> sums_;
  std::vector<double> earlier_sums_;  // Before the present walk.
  std::vector<double> finals_;        // Of the present walk; NaN for a try that was no finalist.
  std::vector<std::vector<float>> gains_;  // [try][date], with each validation date once.
  Span dates_;
  int shared_dates_ = 0;  // Of the present walk, with the one before.
  double bars_per_year_ = 0;
};

}  // namespace apex
