#include "rl/epsilon.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "rl/schedule.h"

namespace apex {
namespace {

// The largest term of the continued fraction of a / b. The smaller it is, the more evenly the
// multiples of that fraction spread out; the golden ratio's terms are all 1.
int LargestTerm(int a, int b) {
  int largest = 0;
  for (; a > 0; b = std::exchange(a, b % a)) largest = std::max(largest, b / a);
  return largest;
}

}  // namespace

double ActorEpsilon(int slot, const Settings& settings) {
  const int last = settings.train_actors - 1;
  return std::pow(settings.actor_epsilon,
                  last == 0 ? 1 : 1 + settings.actor_exponent * slot / last);
}

ActorRotation::ActorRotation(int slots) : slots_(slots) {
  for (int stride = 2; 2 * stride < slots; ++stride) {
    if (std::gcd(stride, slots) == 1 && LargestTerm(stride, slots) < LargestTerm(stride_, slots)) {
      stride_ = stride;
    }
  }
}

absl::Status CheckEveryActorPlays(const Settings& settings) {
  const Schedule schedule(settings);
  const int64_t blocks = schedule.BlocksBefore(schedule.rounds());
  if (blocks >= settings.train_actors) return absl::OkStatus();
  return BadInput("train.actors is ", settings.train_actors, ", but an agent's training has only ",
                  blocks, " blocks of experience, so ", settings.train_actors - blocks,
                  " actors would never play. Lower train.actors, or make more blocks: raise "
                  "train.updates, or lower actor.lanes or train.samples_per_insert");
}

}  // namespace apex
