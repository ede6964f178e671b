#include "evaluation/statistics/expected_range.h"

#include <algorithm>
#include <cmath>

namespace apex {

// After n bars, the sum less n times the test's mean has the variance n (1 + n / test bars).
// Divided by that bracket, it is a Brownian motion at the time n / (1 + n / test bars), which stays
// within Robbins's normal-mixture boundary.
Interval ExpectedRange(const TestedReturns& test, int bars) {
  constexpr double kChance = 0.05;
  const double stretch = 1 + static_cast<double>(bars) / test.bars;
  const double prior = std::clamp(test.bars / 20.0, 5.0,
                                  1000.0);  // In bars. The range is tightest at ten times as many.
  const double time = bars / stretch + prior;
  const double reach =
      test.spread * stretch * std::sqrt(time * std::log(time / prior / (kChance * kChance)));
  return {bars * test.mean - reach, bars * test.mean + reach};
}

}  // namespace apex
