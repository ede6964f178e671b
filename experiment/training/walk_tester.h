// Takes trained agents as they come. Once a walk has all of its agents, it chooses the walk's rule,
// trades its test span and lets the weights go, so memory does not grow with the number of walks.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "evaluation/ensemble/rule_choice.h"
#include "experiment/results.h"
#include "experiment/training/experiment.h"
#include "learner/update/snapshots.h"
#include "model/model_file.h"

namespace apex {

class WalkTester {
 public:
  // Both must outlive it.
  WalkTester(const Experiment& experiment, const Portfolio& portfolio);

  // Agents of one side must come in the order of their numbers. Fails if all of a side diverged.
  absl::Status Add(TrainedAgent trained);

  struct Outcome {
    Results results;
    Model model;  // The last tested walk's.
    std::optional<Model> refit;
  };

  // Requires that every agent has come.
  Outcome Finish() &&;

 private:
  struct Spread {
    void Add(double value);
    Json ToJson() const;

    double sum = 0;
    int count = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
  };

  absl::StatusOr<Ensemble> Assemble(const std::vector<TrainedAgent>& agents);
  Panel SeatByWeight(Side side, const std::vector<const TrainedAgent*>& agents);
  void TestWalk(Ensemble ensemble);

  const Experiment& experiment_;
  const Portfolio& portfolio_;
  const Settings& settings_;
  RuleChooser chooser_;
  PortfolioTest test_;
  int walk_ = 0;  // The next to examine.
  std::map<int, std::vector<TrainedAgent>> waiting_;
  std::vector<std::pair<Spread, Spread>> epochs_;  // TD error and validation return.
  Json recipes_ = Json::array();                   // Of the last tested walk.
  Json diverged_ = Json::array();
  Outcome outcome_;
};

}  // namespace apex
