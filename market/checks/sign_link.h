// How far one move follows the direction of another. Unlike a correlation, a few crashes cannot
// make it.
#pragma once

#include <algorithm>
#include <cmath>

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

// From -1 to 1: the second moves in the direction of the first, over the larger of their sizes,
// each taken from its mean. It is 0 where chance could explain it. Rows with a NaN do not count.
template <typename MovesAt>
double SignLink(Span rows, MovesAt moves_at) {
  const auto for_each = [&](auto use) {
    for (int row = rows.begin; row < rows.end; row += rows.SampleStep()) {
      const TwoMoves moves = moves_at(row);
      if (!std::isnan(moves.first + moves.second)) use(moves);
    }
  };
  int count = 0;
  TwoMoves sum;
  for_each([&](TwoMoves moves) {
    ++count;
    sum = {sum.first + moves.first, sum.second + moves.second};
  });
  constexpr int kFewestRows = 100;
  if (count < kFewestRows) return 0;

  const TwoMoves mean{sum.first / count, sum.second / count};
  TwoMoves size;
  double along = 0;
  double squares = 0;
  for_each([&](TwoMoves moves) {
    const double first = moves.first - mean.first;
    const double second = moves.second - mean.second;
    size = {size.first + std::abs(first), size.second + std::abs(second)};
    along += std::copysign(1.0, first) * second;
    squares += second * second;
  });
  constexpr double kStandardErrors = 5;
  constexpr double kRounding = 1e-9;  // Moves that are all alike differ by no more.
  const double noise = std::max(kStandardErrors * std::sqrt(squares), kRounding * count);
  return std::abs(along) > noise ? along / std::max(size.first, size.second) : 0;
}

}  // namespace apex
