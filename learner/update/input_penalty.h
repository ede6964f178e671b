// For the plain method: how hard each input's first-layer weights are pushed to zero, as a multiple
// of train.l1.
//
// Most inputs are noise, and fitting that noise is what limits learning on prices. The penalty is
// a prior: an old return must show more evidence than a recent one, and any input needs less as
// the training span grows.
#pragma once

#include <vector>

#include "rl/plan/plan.h"

namespace apex {

// The share of the penalty in force, as training goes from 0 to 1. It rises at first, so that
// inputs which only matter together can be found. It then moves towards train.final_l1_share.
double PenaltyShare(double progress, const Settings& settings);

// One for each input of the observation. The account's are 0.
std::vector<float> InputPenalties(const Plan& plan, const Agent& agent);

}  // namespace apex
