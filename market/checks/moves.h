// How large a bar's move is beside those around it.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "market/bars.h"

namespace apex {

// Of the values above 0. It is NaN if there are fewer than `fewest` such.
inline double MedianAboveZero(std::vector<double> values, size_t fewest) {
  std::erase_if(values, [](double value) { return value <= 0 || !std::isfinite(value); });
  if (values.size() < fewest) return NAN;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// The standard deviation of move_at(row) over the 60 bars before `row`, or over the first 60 of
// `rows`. A few jumps do not raise it. It is NaN where there are too few moves to tell.
double UsualMove(int row, int rows, auto move_at) {
  constexpr int kBars = 60;
  constexpr size_t kFewestMoves = 10;
  constexpr double kMedianDeviation = 0.6745;  // Of a normal distribution.
  const int first = std::max(1, row - kBars);
  std::vector<double> sizes;
  for (int i = first; i < std::min(first + kBars, rows); ++i) sizes.push_back(std::abs(move_at(i)));
  return MedianAboveZero(std::move(sizes), kFewestMoves) / kMedianDeviation;
}

}  // namespace apex
