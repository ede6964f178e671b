// One n-step transition, as it is stored and sent. It names rows of the market table in place of
// holding observations, so its size does not depend on the window.
#pragma once

#include <bit>
#include <cstdint>

namespace apex {

struct Transition {
  int32_t row;
  int32_t next_row;
  float open_profit;
  float next_open_profit;
  float n_step_return;  // r_0 + gamma r_1 + ... + gamma^(n-1) r_(n-1)
  float discount;       // gamma^n, or 0 where the episode terminated
  int8_t position;      // Both are rungs; see ActionSpace.
  int8_t next_position;
  int16_t action;

  bool operator==(const Transition&) const = default;
};

// The wire carries arrays of this struct as they lie in memory.
static_assert(sizeof(Transition) == 28 && std::endian::native == std::endian::little);

}  // namespace apex
