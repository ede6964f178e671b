// Whether the mean of a series of gains can be told from luck. Both methods work on blocks as long
// as the cube root of the number of values, since neighbouring gains may depend on each other.
#pragma once

#include <span>

namespace apex {

struct Interval {
  double low;
  double high;
};

// Leaves the probability `tail` on each side, however small that is. The standard error is that of
// a circular block bootstrap, which has a closed form, and the quantile is Student's. `luck` is any
// variance of the mean that the values cannot show.
Interval IntervalForMean(std::span<const double> values, double tail, double luck = 0);

inline constexpr int kRandomTimings = 5000;

// The share of random timings that gain as much as `gains`, which count as one of them. A random
// timing tosses a coin for each block, and either follows the strategy's bets or takes their
// opposite.
double RandomTimingPValue(std::span<const double> gains);

}  // namespace apex
