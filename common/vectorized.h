// Help for hot loops over floats.
#pragma once

#include <cstring>

// Compiles a function once for each width of vector. The processor picks one when the program
// loads, which is before ThreadSanitizer is running.
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define APEX_VECTORIZED
#else
#define APEX_VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#endif

namespace apex {

// The compiler may not reorder a sum, so this one is written with partial sums.
inline float Dot(const float* a, const float* b, size_t size) {
  constexpr size_t kLanes = 8;
  using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));
  Lanes even{};
  Lanes odd{};
  size_t i = 0;
  const auto add = [&](Lanes& sum) {
    Lanes x;
    Lanes y;
    std::memcpy(&x, a + i, sizeof(x));
    std::memcpy(&y, b + i, sizeof(y));
    sum += x * y;
    i += kLanes;
  };
  while (i + 2 * kLanes <= size) {
    add(even);
    add(odd);
  }
  if (i + kLanes <= size) add(even);
  float rest = 0;
  for (; i < size; ++i) rest += a[i] * b[i];
  even += odd;
  even += __builtin_shufflevector(even, even, 4, 5, 6, 7, 0, 1, 2, 3);
  even += __builtin_shufflevector(even, even, 2, 3, 0, 1, 6, 7, 4, 5);
  return even[0] + even[1] + rest;
}

}  // namespace apex
