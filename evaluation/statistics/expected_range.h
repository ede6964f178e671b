// Where a strategy's later results should lie, if it goes on as it did in its test.
#pragma once

#include "evaluation/statistics/significance.h"

namespace apex {

// Of a test's log returns.
struct TestedReturns {
  double mean;
  double spread;
  int bars;
};

// The range of the sum of `bars` later log returns. Such a sum leaves its range at any number of
// bars at all with a probability of 5% at most, so it may be looked at after every bar. The range
// allows for the error in the test's own mean.
Interval ExpectedRange(const TestedReturns& test, int bars);

}  // namespace apex
