// One agent's transitions, with proportional prioritized sampling (Schaul et al., 2016).
//
// Transitions get rising ids, and the oldest leave first. Not thread-safe.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/random.h"
#include "replay_server/sum_tree.h"
#include "rl/transition.h"

namespace apex {

class ReplayTable {
 public:
  // A transition is drawn in proportion to (|TD error| + floor)^alpha.
  ReplayTable(int capacity, double alpha, double floor);

  int size() const { return static_cast<int>(transitions_.size()); }

  double TotalPriority() const { return tree_.Total(); }

  // These arrays are indexed by slot. Together with the number of insertions, they are the table's
  // whole state.
  std::span<const Transition> transitions() const { return transitions_; }
  std::vector<float> Priorities() const;

  // Requires an empty table.
  void Restore(int64_t inserted, std::span<const Transition> transitions,
               std::span<const float> priorities);

  // TD errors must be finite and not negative, here and below.
  void Insert(std::span<const Transition> transitions, std::span<const float> td_errors);

  // An id that has been evicted is ignored.
  void Update(std::span<const int64_t> ids, std::span<const float> td_errors);

  struct Draw {
    std::span<int64_t> ids;
    std::span<Transition> transitions;
    std::span<float> weights;
  };

  // Fills `draw` with whole batches, each of which takes one sample from each of `batch_size` equal
  // slices of the total priority. A weight is probability^-beta, scaled so that the draw's weights
  // average 1. Requires size() > 0.
  void Sample(int batch_size, double beta, Random random, const Draw& draw);

 private:
  void Stage(int64_t id, float td_error);
  void Commit();

  int capacity_;
  float alpha_;
  float floor_;
  int64_t next_id_ = 0;
  std::vector<Transition> transitions_;  // Id i lies in slot i % capacity.
  SumTree tree_;

  std::vector<int> slots_;  // Scratch.
  std::vector<double> values_;
};

}  // namespace apex
