#include "actor/n_step.h"

#include <algorithm>
#include <cmath>

namespace apex {

void MakeTransitions(std::span<const LaneStep> lane, int n, float gamma,
                     std::span<Transition> transitions, std::span<float> td_errors) {
  const size_t last = lane.size() - 1;
  for (size_t t = 0; t < last; ++t) {
    float sum = 0;
    float discount = 1;
    size_t next = t;
    for (const size_t end = std::min(last, t + n); next < end && discount > 0; ++next) {
      sum += discount * lane[next].reward;
      discount *= lane[next].terminal ? 0 : gamma;
    }
    const LaneStep& from = lane[t];
    const LaneStep& to = lane[next];
    transitions[t] = {.row = from.row,
                      .next_row = to.row,
                      .open_profit = from.open_profit,
                      .next_open_profit = to.open_profit,
                      .n_step_return = sum,
                      .discount = discount,
                      .position = static_cast<int8_t>(from.rung),
                      .next_position = static_cast<int8_t>(to.rung),
                      .action = static_cast<int16_t>(from.action)};
    td_errors[t] = std::abs(sum + discount * to.best_q - from.action_q);
  }
}

}  // namespace apex
