#include "experiment/training/limits.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "common/machine.h"
#include "common/storage/serialize.h"
#include "model/ensemble.h"
#include "rl/schedule.h"

namespace apex {

absl::Status CheckModelSize(const Settings& settings, int market_inputs) {
  double bytes = 0;
  for (const Side side : SidesOf(settings)) {
    bytes += static_cast<double>(ShapeOf(settings, market_inputs, side).Size()) * sizeof(float) *
             settings.ensemble_seeds * SnapshotsPerSeed(settings);
  }
  constexpr double kRestOfTheFile = 0x1p24;
  if (bytes + kRestOfTheFile <= kLargestMessage) return absl::OkStatus();
  return BadInput(absl::StrFormat(
      "these settings give a model of %.1f GiB, and the limit is 2; lower network.hidden or "
      "ensemble.seeds%s",
      bytes / 0x1p30,
      settings.ensemble_snapshots == Snapshots::kAll ? ", or keep fewer snapshots by train.epochs"
                                                     : ""));
}

// A lower bound on what the roles hold at once, if they share this machine.
absl::Status CheckMemory(const Settings& s, int market_inputs, size_t walks, double table_bytes) {
  const std::vector<Side> sides = SidesOf(s);
  const NetworkShape shape = ShapeOf(s, market_inputs, sides.back());
  const auto weights = static_cast<double>(shape.Size());
  double row = shape.inputs;
  for (const int width : shape.hidden) row += width;
  const Schedule schedule(s);
  const double agents = static_cast<double>(walks * sides.size()) * s.ensemble_seeds;
  const double group = std::min<double>(agents, GroupSize(s));
  const double training = std::min(agents, group * UsableCores());
  const double stored = schedule.TableSize();
  const double floats =
      training * ((8 + s.train_lag) * weights + 4 * row * s.train_batch_size + 10 * stored +
                  30.0 * schedule.UpdatesIn(0) * s.train_batch_size + 10.0 * s.replay_warm_up) +
      s.train_actors * group * (2 * weights + (row + 24.0 * s.actor_steps) * s.actor_lanes) +
      static_cast<double>(sides.size()) * s.ensemble_seeds * SnapshotsPerSeed(s) *
          (3 * weights + 64 * row);
  const double bytes = floats * sizeof(float) + (1 + s.train_actors) * table_bytes;
  const double memory = UsableMemory();
  const double largest_message =
      std::max({table_bytes, 32 * group * schedule.UpdatesIn(0) * s.train_batch_size,
                32 * group * static_cast<double>(schedule.block_size()),
                4 * group * weights * SnapshotsPerSeed(s)});
  if (bytes <= memory && largest_message > kLargestCheckpoint) {
    return BadInput(absl::StrFormat(
        "these prices and settings need a message of %.1f GiB, and the limit is %.1f; %s",
        largest_message / 0x1p30, kLargestCheckpoint / 0x1p30,
        largest_message == table_bytes ? "train on fewer bars or features"
                                       : "lower train.group_size"));
  }
  if (bytes <= memory) return absl::OkStatus();
  return BadInput(
      absl::StrFormat("these settings need at least %.1f GiB of memory, and this machine has %.1f; "
                      "lower network.hidden, train.actors, "
                      "train.group_size, train.batch_size, ensemble.seeds or replay.capacity",
                      bytes / 0x1p30, memory / 0x1p30));
}

}  // namespace apex
