#include "model/thin_product.h"

#include <algorithm>

#include "common/vectorized.h"

namespace apex {
namespace {

// For few columns: each number is a row of `a` times a column of `b`.
APEX_VECTORIZED void ByDots(const Matrices& out, const Matrices& a, const Matrices& b,
                            const Matrices& bias) {
  for (int64_t agent = 0; agent < out.sizes[0]; ++agent) {
    for (int64_t column = 0; column < out.sizes[2]; ++column) {
      const float* weights = b.Of(agent) + column * b.strides[2];
      const float offset = bias.data == nullptr ? 0 : bias.Of(agent)[column];
      for (int64_t row = 0; row < out.sizes[1]; ++row) {
        out.Of(agent)[row * out.strides[1] + column] =
            Dot(a.Of(agent) + row * a.strides[1], weights, a.sizes[2]) + offset;
      }
    }
  }
}

// Adds up the rows of `b`, each times its factor, `kWidth` columns at a time. The last of those
// stretches may overlap the one before it.
template <int64_t kWidth>
void MixRows(const float* factors, int64_t step, const float* b, const Matrices& shape,
             float* out) {
  const int64_t columns = shape.sizes[2];
  for (int64_t next = 0; next < columns; next += kWidth) {
    const int64_t first = std::min(next, columns - kWidth);
    std::array<float, kWidth> sums{};
    for (int64_t k = 0; k < shape.sizes[1]; ++k) {
      const float* row = b + k * shape.strides[1] + first;
      const float factor = factors[k * step];
#pragma omp simd
      for (int64_t i = 0; i < kWidth; ++i) sums[i] += factor * row[i];
    }
    std::ranges::copy(sums, out + first);
  }
}

constexpr int64_t kNarrow = 16;
constexpr int64_t kWide = 64;

// For a small `a`: each row is a mix of the rows of `b`.
APEX_VECTORIZED void ByRows(const Matrices& out, const Matrices& a, const Matrices& b) {
  for (int64_t agent = 0; agent < out.sizes[0]; ++agent) {
    for (int64_t row = 0; row < out.sizes[1]; ++row) {
      const float* factors = a.Of(agent) + row * a.strides[1];
      float* sums = out.Of(agent) + row * out.strides[1];
      b.sizes[2] % kWide == 0 ? MixRows<kWide>(factors, a.strides[2], b.Of(agent), b, sums)
                              : MixRows<kNarrow>(factors, a.strides[2], b.Of(agent), b, sums);
    }
  }
}

}  // namespace

bool TryThinProduct(const Matrices& out, const Matrices& a, const Matrices& b,
                    const Matrices& bias) {
  constexpr int64_t kThin = 4;
  if (out.strides[2] != 1) return false;
  if (out.sizes[2] <= kThin && a.strides[2] == 1 && b.strides[1] == 1) {
    ByDots(out, a, b, bias);
    return true;
  }
  if (std::min(a.sizes[1], a.sizes[2]) <= kThin && b.sizes[2] >= kNarrow && b.strides[2] == 1 &&
      bias.data == nullptr) {
    ByRows(out, a, b);
    return true;
  }
  return false;
}

}  // namespace apex
