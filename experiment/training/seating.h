// Turns one walk's trained agents into an ensemble.
#pragma once

#include <vector>

#include "evaluation/report/summary.h"
#include "learner/update/snapshots.h"
#include "model/ensemble.h"

namespace apex {

struct Seating {
  Ensemble ensemble;
  Json recipes = Json::array();  // For the summary. It stays empty with the plain method.
};

// Fails if all agents of a side diverged.
absl::StatusOr<Seating> Seat(const Plan& plan, const std::vector<TrainedAgent>& agents);

}  // namespace apex
