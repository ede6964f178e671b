#pragma once

namespace apex {

// Means over the agents and samples of one update.
struct UpdateVitals {
  double loss = 0;
  double td_error = 0;       // Absolute.
  double q_value = 0;        // Of the actions taken.
  double gradient_norm = 0;  // Before clipping.
};

}  // namespace apex
