// The entries of summary.json that only a run that trained has.
#pragma once

#include <limits>
#include <vector>

#include "experiment/training/walk_trainer.h"

namespace apex {

// How the agents of each walk's ensemble trained.
class TrainingSummary {
 public:
  // `tested` is false for a refit.
  void Add(int walk, const TrainedWalk& trained, bool tested);
  Json ToJson() const;

 private:
  struct Spread {
    void Add(double value);
    Json ToJson() const;

    double sum = 0;
    int count = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
  };

  std::vector<std::pair<Spread, Spread>> epochs_;  // TD error and validation return.
  Json diverged_ = Json::array();
  Json training_;  // Of the last tested walk, as are the recipes.
  Json recipes_;
};

// Adds the size of all the training, and what each actor did.
void DescribeWork(const Experiment& experiment, const WalkTrainer& trainer, Json& summary);

}  // namespace apex
