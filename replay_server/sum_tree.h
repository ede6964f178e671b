// Draws slots in proportion to their priorities.
//
// A node is always recomputed from its children, never adjusted by a difference, so totals cannot
// drift. Each node has eight children, which share one cache line. Not thread-safe.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace apex {

class SumTree {
 public:
  // Every priority starts at 0.
  explicit SumTree(int slots);

  double Total() const { return total_; }
  double Priority(int slot) const { return levels_.front()[slot / kFan].children[slot % kFan]; }

  // Priorities must be finite and not negative. Of two for one slot, the later stays.
  void Set(std::span<const int> slots, std::span<const double> priorities);

  // For each mass in [0, Total()], the slot at which the running sum of priorities passes it: never
  // one of zero priority. Requires Total() > 0. Overwrites `masses`.
  void Find(std::span<double> masses, std::span<int> slots) const;

 private:
  static constexpr int kFan = 8;
  struct alignas(64) Node {
    std::array<double, kFan> children{};
    double Sum() const;
  };

  std::vector<std::vector<Node>> levels_;  // From the slots' parents up to the root.
  double total_ = 0;
};

}  // namespace apex
