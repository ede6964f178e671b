// Each actor's rate of exploration, which it keeps for life (Horgan et al., 2018).
#pragma once

#include <cmath>

#include "common/settings.h"

namespace apex {

// epsilon_i = epsilon^(1 + exponent * i / (N - 1)), and epsilon itself for a lone actor.
inline double ActorEpsilon(int slot, const Settings& settings) {
  const int last = settings.train_actors - 1;
  return std::pow(settings.actor_epsilon,
                  last == 0 ? 1 : 1 + settings.actor_exponent * slot / last);
}

}  // namespace apex
