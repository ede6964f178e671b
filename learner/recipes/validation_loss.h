// How well the agents of the recipes method forecast on validation data.
#pragma once

#include <vector>

#include "learner/update/snapshots.h"

namespace apex {

// Gives each of a finished group's agents its loss: the sum of its squared forecast errors on the
// validation span, less the cost of a trade times its profit there.
void AddValidationLosses(const Plan& plan, std::vector<TrainedAgent>& agents);

}  // namespace apex
