// How hard each input's first-layer weights are pushed to zero, as a multiple of train.l1.
//
// Most inputs are noise, and fitting that noise is what limits learning on prices. The penalty is
// a prior: an old return must show more evidence than a recent one, and any input needs less as
// the training span grows.
#pragma once

#include <vector>

#include "rl/plan/plan.h"

namespace apex {

// The share of the penalty in force, as training goes from 0 to 1. It rises over the first tenth,
// so that inputs which only matter together can be found; then it falls towards `final_share`, so
// that the inputs which survived are not left shrunken.
double PenaltyShare(double progress, double final_share);

// One for each input of the observation. The account's are 0.
std::vector<float> InputPenalties(const Plan& plan, const Agent& agent);

}  // namespace apex
