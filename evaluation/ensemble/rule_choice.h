// Chooses the headline kind and threshold on validation data.
#pragma once

#include <vector>

#include "evaluation/backtest/backtest.h"
#include "evaluation/ensemble/voting.h"

namespace apex {

// Every kind of the style at each of kThresholds, and at ensemble.threshold if that is another.
std::vector<VotingRule> ReportedRules(const Settings& settings);

Track TrackUnder(VotingRule rule, VoteSource& votes, const Simulator& simulator, Span span);

// A walk's choice pools its own validation span with those of earlier walks. It cannot use later
// ones, which overlap its test span.
class RuleChooser {
 public:
  struct Candidate {
    VotingRule rule;
    std::vector<double> leads;  // By date.
    double lead = 0;
    double variance = 0;
  };

  // Candidates are the reported rules that agree with ensemble.kind and ensemble.threshold.
  explicit RuleChooser(const Settings& settings);

  // Scores the candidates on one symbol's validation rows. `dates` places each row on the run's
  // calendar. Symbols move together, and walks' validation spans may overlap, so all leads on one
  // date are one piece of evidence.
  void Score(VoteSource& votes, const Simulator& simulator, Span rows,
             const std::vector<int>& dates);

  // Gives the candidate whose lead in log return over the first (the full
  // ensemble's simple majority, where allowed) is largest after taking off a standard error. A lead
  // within noise wins nothing.
  VotingRule Choose() const;

  // What it has learned so far, for another chooser to go on from.
  std::vector<Candidate>& candidates() { return candidates_; }

 private:
  std::vector<Candidate> candidates_;
};

}  // namespace apex
