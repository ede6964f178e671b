// Each actor's rate of exploration, which it keeps for life (Horgan et al., 2018), and the order in
// which the actors take turns.
#pragma once

#include <cstdint>

#include "common/settings/settings.h"

namespace apex {

// epsilon_i = epsilon^(1 + exponent * i / (N - 1)), and epsilon itself for a lone actor.
double ActorEpsilon(int slot, const Settings& settings);

// Assigns blocks to actor slots, so that any N blocks in a row go to all N actors. Slots are
// ordered by epsilon, and each turn skips ahead by a large part of N. Even a few blocks in a row
// then span the whole range of epsilons, and do not act as a decaying schedule.
class ActorRotation {
 public:
  explicit ActorRotation(int slots);
  int SlotOf(int64_t block) const { return static_cast<int>(block % slots_ * stride_ % slots_); }

 private:
  int slots_;
  int stride_ = 1;
};

// Refuses more actors than there are blocks for an agent.
absl::Status CheckEveryActorPlays(const Settings& settings);

}  // namespace apex
