// Everything that is fitted to a training span, other than the networks.
#pragma once

#include "market/market.h"

namespace apex {

struct Course {
  Span rows;  // Where a decision's reward lies wholly inside the training span.
  Scaling scaling;
  double volatility = 0;  // Of the reward for being long. Rewards are divided by it.
  double discount = 0;
};

// Reads no row after `train`.
absl::StatusOr<Course> FitCourse(const Market& market, Span train, const Settings& settings);

}  // namespace apex
