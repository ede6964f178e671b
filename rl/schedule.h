// A group's work, numbered in rounds. Every role derives the same schedule from the settings, so
// timing never decides which blocks, weights and priorities a round uses. See "Rounds" in
// docs/architecture.md.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "common/settings/settings.h"

namespace apex {

// A message holds at most 2 GiB. A group whose state is larger than this leaves no checkpoints.
inline constexpr size_t kLargestCheckpoint = size_t{3} << 29;

// The sections of the settings that the replay server needs. None of them is about markets.
inline constexpr auto kReplaySettings = Names("train", "actor", "replay");

class Schedule {
 public:
  explicit Schedule(const Settings& settings)
      : updates_(Updates(settings)),
        round_updates_(settings.train_round_updates),
        lag_(settings.train_lag),
        capacity_(settings.replay_capacity),
        block_size_(int64_t{settings.actor_lanes} * settings.actor_steps),
        warm_up_blocks_((settings.replay_warm_up + block_size_ - 1) / block_size_),
        batch_size_(settings.train_batch_size),
        samples_per_block_(settings.train_samples_per_insert * static_cast<double>(block_size_)) {}

  int rounds() const { return (updates_ + round_updates_ - 1) / round_updates_; }
  int lag() const { return lag_; }

  // Transitions per agent in one block.
  int64_t block_size() const { return block_size_; }

  // Updates in rounds [0, round).
  int UpdatesBefore(int round) const {
    return static_cast<int>(std::min<int64_t>(updates_, int64_t{round} * round_updates_));
  }
  int UpdatesIn(int round) const { return UpdatesBefore(round + 1) - UpdatesBefore(round); }

  // Blocks inserted in rounds [0, round): the warm-up, and enough to earn those rounds' samples.
  int64_t BlocksBefore(int round) const {
    if (round == 0) return 0;
    const double samples = static_cast<double>(UpdatesBefore(round)) * batch_size_;
    return warm_up_blocks_ + static_cast<int64_t>(std::ceil(samples / samples_per_block_));
  }

  // The most transitions that an agent's table ever holds.
  int TableSize() const {
    return static_cast<int>(std::min<int64_t>(
        capacity_, std::min<int64_t>(capacity_, BlocksBefore(rounds())) * block_size_));
  }

 private:
  int updates_;
  int round_updates_;
  int lag_;
  int capacity_;
  int64_t block_size_;
  int64_t warm_up_blocks_;
  int batch_size_;
  double samples_per_block_;
};

}  // namespace apex
