// The agents of a run, and the groups in which they train.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "market/trading/action_space.h"

namespace apex {

struct Agent {
  int number;  // In the run. With train.seed, it decides the agent's random numbers.
  int walk;    // In its plan.
  Side side;
  int seed;  // From 0, among those of its walk and side.
};

// Agents that are stacked into one update. They have equally many actions.
using Group = std::vector<Agent>;

// For the walks from `first_walk` on, as the run counts them.
std::vector<Group> FormGroups(int first_walk, int walks, const Settings& settings);

}  // namespace apex
