#include "evaluation/statistics/price_step.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace apex {
namespace {

constexpr size_t kMovesPerStretch = 64;

// The smallest gap between two different levels, or 0 if there is only one.
double SmallestGap(std::vector<double>& levels) {
  constexpr double kRounding = 1e-9;
  std::ranges::sort(levels);
  double smallest = std::numeric_limits<double>::infinity();
  for (size_t i = 1; i < levels.size(); ++i) {
    const double gap = levels[i] - levels[i - 1];
    if (gap > kRounding * std::abs(levels[i])) smallest = std::min(smallest, gap);
  }
  return std::isfinite(smallest) ? smallest : 0;
}

std::vector<double> StepsOf(Span rows, auto price_at) {
  std::vector<int> ends;
  std::vector<double> gaps;
  std::vector<double> levels;
  for (int row = rows.begin; row < rows.end; ++row) {
    if (levels.empty() || price_at(row) != levels.back()) levels.push_back(price_at(row));
    if (levels.size() < kMovesPerStretch && row + 1 < rows.end) continue;
    ends.push_back(row + 1);
    // A last stretch of a few moves has wide gaps by chance.
    gaps.push_back(levels.size() < kMovesPerStretch && !gaps.empty() ? gaps.back()
                                                                     : SmallestGap(levels));
    levels.clear();
  }
  // One price off the grid hides a stretch's step, so each takes the median of five.
  std::vector<double> steps;
  for (ptrdiff_t i = 0; i < std::ssize(gaps); ++i) {
    std::vector<double> near(gaps.begin() + std::max<ptrdiff_t>(i - 2, 0),
                             gaps.begin() + std::min(i + 3, std::ssize(gaps)));
    std::ranges::sort(near);
    steps.resize(ends[i] - rows.begin, near[near.size() / 2]);
  }
  return steps;
}

}  // namespace

std::vector<double> PriceSteps(const Bars& bars, Span rows) {
  std::vector<double> steps = StepsOf(rows, [&](int row) { return bars.close[row]; });
  // Returns follow the adjusted close, which a vendor may have rounded more coarsely.
  const std::vector<double> adjusted =
      StepsOf(rows, [&](int row) { return bars.AdjustedClose(row); });
  for (int i = 0; i < rows.size(); ++i) {
    steps[i] = std::max(steps[i], adjusted[i] / bars.adjustment[rows.begin + i]);
  }
  return steps;
}

}  // namespace apex
