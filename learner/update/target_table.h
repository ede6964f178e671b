// Caches the target network's Q-values for every state of a training span, until that network's
// next update. A span of daily bars has fewer states than the updates in between have samples, so
// this saves most of the target network's forward passes. The cached values are exactly those that
// the update would compute.
#pragma once

#include <span>
#include <vector>

#include "learner/update/dqn_update.h"
#include "rl/plan/plan.h"
#include "rl/transition.h"

namespace apex {

class TargetTable {
 public:
  // Whether a state is just a row and a position, and a table at least halves the work.
  static bool Pays(const Plan& plan);

  // `update` must be on the CPU. It and the plan must outlive the table.
  TargetTable(const Plan& plan, const Group& group, DqnUpdate& update);

  // Recomputes the values if the target network has changed. That overwrites the update's batch.
  void Refresh();

  // Writes the values of one agent's next states into the update's batch.
  void LookUp(size_t agent, std::span<const Transition> batch) const;

 private:
  struct Part {
    Observer observer;
    Span rows;
    std::vector<float> q;  // [row][position][action]
  };

  DqnUpdate& update_;
  int actions_;
  std::vector<Part> parts_;  // One for each agent.
  int64_t moves_ = -1;       // Of the target network, when the values were computed.
};

}  // namespace apex
