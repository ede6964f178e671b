// The probability of back-test overfitting (Bailey, Borwein, López de Prado and Zhu, 2017).
#pragma once

#include <vector>

namespace apex {

// `gains` is [try][date]. The dates are cut into 16 blocks. For every way to take half of them, the
// try that is best on that half is ranked on the other. This is the share of ways in which it falls
// into the worse half there, with ties counted evenly. It is near 0.5 if the choice is luck, and
// NaN with fewer than two tries or 16 dates.
double OverfittingProbability(const std::vector<std::vector<float>>& gains);

}  // namespace apex
