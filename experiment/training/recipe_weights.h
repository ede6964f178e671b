// Lets validation data decide how much each recipe counts in the vote.
#pragma once

#include <vector>

#include "learner/update/snapshots.h"

namespace apex {

// For agents of one walk and side, none of which has diverged. An agent's weight is in proportion
// to exp(-S / 4), where S is the sum of its squared forecast errors on the validation span, less
// the cost of a trade times its profit there. The weights add up to 1.
std::vector<double> WeighRecipes(const Plan& plan, const std::vector<const TrainedAgent*>& agents);

// Which agent fills each of `seats` seats. Each gets its share of them, to within one seat.
std::vector<int> ShareSeats(const std::vector<double>& weights, int seats);

}  // namespace apex
