// Turns one lane's steps into n-step transitions, with their first priorities.
#pragma once

#include <span>

#include "rl/transition.h"

namespace apex {

// A state that a lane passed through, and what it did there.
struct LaneStep {
  int row = 0;
  int rung = 0;
  float open_profit = 0;
  float best_q = 0;  // max_a Q(s, a)

  // Not set in a lane's last state.
  int action = 0;
  float action_q = 0;
  float reward = 0;
  bool terminal = false;
};

// Writes one transition and one absolute TD error for each state of `lane` but the last:
//
//   return = r_t + gamma r_(t+1) + ... + gamma^(m-1) r_(t+m-1)
//   error  = |return + gamma^m max_a Q(s_(t+m), a) - Q(s_t, a_t)|
//
// m is n, or less at a terminal step, which ends the sum with nothing to bootstrap from, and at
// the lane's end, which only truncates it.
void MakeTransitions(std::span<const LaneStep> lane, int n, float gamma,
                     std::span<Transition> transitions, std::span<float> td_errors);

}  // namespace apex
