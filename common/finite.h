#pragma once

#include <cmath>
#include <span>

namespace apex {

inline bool AllFinite(std::span<const float> values) {
  int faults = 0;  // Counted, not searched for, so that it vectorizes.
  for (const float value : values) faults += std::isfinite(value) ? 0 : 1;
  return faults == 0;
}

}  // namespace apex
