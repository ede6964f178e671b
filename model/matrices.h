// A view of one float matrix for each agent of a stack, in memory that something else owns.
#pragma once

#include <array>
#include <cstdint>

namespace apex {

using Extents = std::array<int64_t, 3>;  // Along the agents, the rows and the columns.

struct Matrices {
  float* data = nullptr;  // Null for none.
  Extents sizes{};
  Extents strides{};

  // If set, this counter changes whenever the numbers do, so a product may cache a reordered copy.
  const int64_t* version = nullptr;

  float* Of(int64_t agent) const { return data + agent * strides[0]; }
};

// What follows a product.
enum class Then : uint8_t { kNothing, kRelu };

}  // namespace apex
