// Takes each walk's model as it comes, lets it decide on its test span, and lets its weights go, so
// that memory does not grow with the number of walks.
#pragma once

#include <optional>

#include "experiment/results.h"
#include "experiment/training/training_summary.h"

namespace apex {

class WalkTester {
 public:
  // Both must outlive it.
  WalkTester(const Experiment& experiment, const Portfolio& portfolio);

  // Walks must come in order.
  void Add(int walk, const TrainedWalk& trained, Model model);

  struct Outcome {
    Results results;
    Model model;  // The last tested walk's.
    std::optional<Model> refit;
  };
  Outcome Finish() &&;

 private:
  const Experiment& experiment_;
  const Portfolio& portfolio_;
  OutOfSample test_;
  TrainingSummary summary_;
  int chosen_ = 0;  // The last tested walk's try.
  Outcome outcome_;
};

}  // namespace apex
