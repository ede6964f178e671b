// The test's decisions: each walk's voters decide on its test span, and the spans join into one
// record. Decisions depend on what is held but never on money, so they are traded afterwards.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "evaluation/backtest/ledger.h"
#include "evaluation/ensemble/voting.h"
#include "model/model_file.h"

namespace apex {

// One policy's decisions in one symbol, on consecutive rows.
class Course {
 public:
  // `stance` is what is held at the close of `first_row`.
  explicit Course(int first_row, Stance stance = {}) : first_row_(first_row), stance_(stance) {}

  // Decides on each row up to `end`. `choose` takes the ballot and the rung held, and gives a rung.
  template <typename Choose>
  void Advance(const Simulator& simulator, int end, VoteSource& votes, Choose choose) {
    const ActionSpace& actions = simulator.rules().actions;
    int held = actions.RungOf(stance_.position);
    for (int row = next_row(); row < end; ++row) {
      if (!rungs_.empty() && rungs_.back() != held && actions.carries_positions()) {
        held = rungs_.back();  // NOLINT(bugprone-signed-char-misuse,cert-str34-c)
        stance_ =
            stance_.MovedTo(actions.PositionOf(held), simulator.Entry(simulator.FillRow(row - 1)));
      }
      rungs_.push_back(static_cast<int8_t>(choose(row, votes.Vote(row, stance_), held)));
    }
  }
  void Advance(const Simulator& simulator, int end, VoteSource& votes, VotingRule rule) {
    Advance(simulator, end, votes,
            [&](int, const Ballot& ballot, int held) { return Decide(rule, ballot, held); });
  }

  int first_row() const { return first_row_; }
  int next_row() const { return first_row_ + static_cast<int>(rungs_.size()); }
  int RungAt(int row) const { return rungs_[row - first_row_]; }
  const Stance& stance() const { return stance_; }  // At the last decision.

  // Swing: the last decision, unless it was to be flat, and the bar that first took its side.
  std::optional<Holding> HoldingIn(const Bars& bars, const ActionSpace& actions) const;

 private:
  int first_row_;
  Stance stance_;
  std::vector<int8_t> rungs_;
};

// What is held at the close of `row`, if `holding` was the last decision before it.
Stance StanceOf(const Holding& holding, const Market& market, const Simulator& simulator, int row);

// Each list has a course for every sleeve.
struct TestRecord {
  std::vector<Course> strategy;  // Under each walk's own rule.
  std::vector<std::pair<VotingRule, std::vector<Course>>>
      rules;                               // Under each reported rule throughout.
  std::vector<std::vector<Course>> seeds;  // Each seed's voters by themselves.
  Strings votes_csv;                       // For each sleeve.
};

// `courses` must outlive the strategy.
Strategy StrategyOf(const std::vector<Course>& courses, const Settings& settings);

// Takes each sleeve's course on to the row that `until` gives for it.
void AdvanceCourses(const Portfolio& portfolio, const Ensemble& ensemble,
                    const FeatureSet& features, VotingRule rule,
                    absl::FunctionRef<int(size_t)> until, std::vector<Course>& courses);

// One ensemble decides for every sleeve from its start to its end.
std::vector<Course> CoursesUnder(VotingRule rule, const Ensemble& ensemble,
                                 const FeatureSet& features, const Portfolio& portfolio);

// Ensembles take turns to decide for every sleeve.
class OutOfSample {
 public:
  // `seeds` share the seats equally, and may be 0. `portfolio` must outlive it.
  OutOfSample(const Portfolio& portfolio, int seeds);

  // Decides for the dates up to `end`, with an ensemble that sees `features`.
  void Advance(int end, const Ensemble& ensemble, const FeatureSet& features, VotingRule rule);
  // The same for one sleeve, up to its row `end`.
  void Advance(size_t sleeve, int end, VoteSource& votes, VotingRule rule);

  Holdings holdings() const;
  TestRecord Finish() && { return std::move(record_); }

 private:
  void RecordVotes(size_t sleeve, int row, const Ballot& ballot);

  const Portfolio& portfolio_;
  Rules rules_;
  TestRecord record_;
};

}  // namespace apex
