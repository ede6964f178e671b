// How far one move follows the direction of another. Unlike a correlation, a few crashes cannot
// make it.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "market/bars.h"

namespace apex {

// Near the log of `to` over `from`, and as symmetric, but quicker. NaN unless both are prices.
inline double MoveBetween(double from, double to) {
  return from > 0 && to > 0 ? 2 * (to - from) / (to + from) : NAN;
}

struct TwoMoves {
  double first = 0;
  double second = 0;
};

// Appends moves_at(row) for a sample of `rows`, leaving out those with a NaN.
void SampleMoves(Span rows, std::vector<TwoMoves>& sample, auto moves_at) {
  for (int row = rows.begin; row < rows.end; row += rows.SampleStep()) {
    const TwoMoves moves = moves_at(row);
    if (!std::isnan(moves.first + moves.second)) sample.push_back(moves);
  }
}

inline TwoMoves MeanOf(std::span<const TwoMoves> sample) {
  TwoMoves sum;
  for (const auto [first, second] : sample) sum = {sum.first + first, sum.second + second};
  const auto count = static_cast<double>(sample.size());
  return {sum.first / count, sum.second / count};
}

// From -1 to 1: the second moves in the direction of the first, over the larger of their sizes,
// each taken from its mean. It is 0 where chance could explain it.
inline double SignLink(std::span<const TwoMoves> sample) {
  constexpr size_t kFewestRows = 100;
  if (sample.size() < kFewestRows) return 0;

  const TwoMoves mean = MeanOf(sample);
  TwoMoves size;
  double along = 0;
  double squares = 0;
  for (const TwoMoves moves : sample) {
    const double first = moves.first - mean.first;
    const double second = moves.second - mean.second;
    size = {size.first + std::abs(first), size.second + std::abs(second)};
    along += std::copysign(1.0, first) * second;
    squares += second * second;
  }
  constexpr double kStandardErrors = 5;
  constexpr double kRounding = 1e-9;  // Moves that are all alike differ by no more.
  const double noise = std::max(kStandardErrors * std::sqrt(squares),
                                kRounding * static_cast<double>(sample.size()));
  return std::abs(along) > noise ? along / std::max(size.first, size.second) : 0;
}

}  // namespace apex
