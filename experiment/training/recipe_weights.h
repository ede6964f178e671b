// Lets validation data decide how much each recipe counts in the vote.
#pragma once

#include <vector>

#include "learner/update/snapshots.h"

namespace apex {

// For agents of one walk and side, none of which has diverged. An agent's weight is in proportion
// to exp(-S / 4), where S is its validation loss. The weights add up to 1.
std::vector<double> WeighRecipes(const std::vector<const TrainedAgent*>& agents);

// Which agent fills each of `seats` seats. Each gets its share of them, to within one seat.
std::vector<int> ShareSeats(const std::vector<double>& weights, int seats);

}  // namespace apex
