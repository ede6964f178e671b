#include "replay_server/sum_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

namespace apex {

double SumTree::Node::Sum() const { return std::accumulate(children.begin(), children.end(), 0.0); }

SumTree::SumTree(int slots) {
  do {
    slots = (slots + kFan - 1) / kFan;
    levels_.emplace_back(slots);
  } while (slots > 1);
}

// Both operations take a whole batch through one level at a time, so that cache misses overlap.
constexpr size_t kAhead = 32;  // How many samples early a node is fetched.

void SumTree::Set(std::span<const int> slots, std::span<const double> priorities) {
  for (size_t i = 0; i < slots.size(); ++i) {
    if (i + kAhead < slots.size()) __builtin_prefetch(&levels_.front()[slots[i + kAhead] / kFan]);
    levels_.front()[slots[i] / kFan].children[slots[i] % kFan] = priorities[i];
  }
  int shift = 0;
  for (size_t level = 1; level < levels_.size(); ++level) {
    shift += std::countr_zero(unsigned{kFan});
    const std::vector<Node>& below = levels_[level - 1];
    const auto refresh = [&](size_t node) {
      levels_[level][node / kFan].children[node % kFan] = below[node].Sum();
    };
    if (below.size() <= slots.size()) {
      for (size_t node = 0; node < below.size(); ++node) refresh(node);
    } else {
      for (const int slot : slots) refresh(slot >> shift);
    }
  }
  total_ = levels_.back().front().Sum();
}

void SumTree::Find(std::span<double> masses, std::span<int> slots) const {
  std::ranges::fill(slots, 0);
  for (const std::vector<Node>& level : std::views::reverse(levels_)) {
    for (size_t i = 0; i < masses.size(); ++i) {
      if (i + kAhead < slots.size()) __builtin_prefetch(&level[slots[i + kAhead]]);
      const Node& node = level[slots[i]];
      std::array<double, kFan + 1> before{};
      for (int child = 0; child < kFan; ++child)
        before[child + 1] = before[child] + node.children[child];
      // Rounding may leave the mass at or past the node's sum. Held below it, the mass falls
      // between two running sums that differ, so the child that it finds is not empty.
      const double mass = std::min(masses[i], before[kFan] * (1 - 0x1p-52));
      int child = 0;
      for (int next = 1; next < kFan; ++next) child += before[next] <= mass ? 1 : 0;
      masses[i] = mass - before[child];
      slots[i] = slots[i] * kFan + child;
    }
  }
}

}  // namespace apex
