// Has each walk's agents trained, and gives its ensemble. In a search that is the best try's.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "experiment/search/scoreboard.h"
#include "experiment/training/experiment.h"
#include "experiment/training/seating.h"
#include "learner/coordinator/group_queue.h"

namespace apex {

struct TrainedWalk {
  int chosen = 0;  // The try.
  const Plan* plan = nullptr;
  std::vector<TrainedAgent> agents;
  Seating seating;
};

// The samples that the run will learn from, as far as that is known beforehand.
int64_t ExpectedSamples(const Experiment& experiment);

class WalkTrainer {
 public:
  // `on_tick` is called every so often while it waits. `sums` are the scoreboard's, if the run goes
  // on from another. The references must outlive it.
  WalkTrainer(const Experiment& experiment, GroupQueue& queue, std::vector<double> sums,
              std::function<absl::Status()> on_tick);

  // Lets every walk's first stage begin.
  absl::Status Start();
  // Walks must be taken in order.
  absl::StatusOr<TrainedWalk> Take(int walk);

  const Scoreboard& scoreboard() const { return scoreboard_; }
  const ActorTotals& actors() const { return actors_; }
  int agents() const { return agents_; }
  int64_t samples() const { return samples_; }

 private:
  absl::StatusOr<std::vector<TrainedAgent>> AwaitAgents(int plan, int walk);

  const Experiment& experiment_;
  GroupQueue& queue_;
  std::function<absl::Status()> on_tick_;
  Scoreboard scoreboard_;
  ActorTotals actors_;
  int agents_ = 0;
  int64_t samples_ = 0;
  std::map<int, int> groups_taken_;  // By plan.
  // By plan and walk. A group may hold agents of several walks.
  std::map<std::pair<int, int>, std::vector<TrainedAgent>> arrived_;
};

}  // namespace apex
