// Marks a function whose loops are hot. It is compiled once for each width of vector, and the
// processor picks one when the program loads. All of them round alike.
#pragma once

#include <array>
#include <numeric>
#include <span>

// ThreadSanitizer is not yet running when the loader makes that choice.
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define APEX_VECTORIZED
#else
#define APEX_VECTORIZED \
  __attribute__((target_clones("avx512f", "avx2", "default"), optimize("fp-contract=off"), flatten))
#endif

namespace apex {

// It keeps a fixed number of partial sums, so that it vectorizes without changing its rounding.
inline float SumOfSquares(std::span<const float> values) {
  constexpr size_t kLanes = 16;
  std::array<float, kLanes> sums{};
  for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
    for (size_t i = 0; i < kLanes; ++i) sums[i] += values[i] * values[i];
  }
  for (size_t i = 0; i < values.size(); ++i) sums[i] += values[i] * values[i];
  return std::reduce(sums.begin(), sums.end());
}

}  // namespace apex
