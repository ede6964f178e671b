// Plain memory for the forward pass. Tensors last as long as the backend that made them.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>

#include "model/cpu_product.h"

namespace apex {

class CpuBackend {
 public:
  using Tensor = Matrices;
  using Product = CpuProduct;

  Matrices Make(Extents sizes, std::span<const float> values = {}) {
    constexpr size_t kCacheLine = 64;
    const auto [agents, rows, columns] = sizes;
    const size_t count = agents * rows * columns;
    auto* data = static_cast<float*>(memory_.allocate(count * sizeof(float), kCacheLine));
    std::fill(std::ranges::copy(values, data).out, data + count, 0);
    return {data, sizes, {rows * columns, columns, 1}};
  }

  static Matrices View(const Matrices& whole, int64_t offset, Extents sizes, Extents strides) {
    return {whole.data + offset, sizes, strides, whole.version};
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace apex
