// What each position would have earned on each row. Our trades do not move the prices, so this is
// known for the actions that an agent did not take as well.
#pragma once

#include <vector>

#include "rl/plan/plan.h"

namespace apex {

// Rewards and costs are in units of the trailing volatility, so that calm and wild years count
// alike.
class HoldingRewards {
 public:
  // `spans` are decision rows, in the table's order.
  HoldingRewards(const Plan& plan, Side side, const std::vector<Span>& spans);

  // The same for the training span of `walk`.
  HoldingRewards(const Plan& plan, Side side, const WalkData& walk);

  // For each of the side's moves, what it adds to the first bar's reward before costs. That is
  // given for a whole position, whatever the move's width.
  std::span<const float> Gross(int row) const {
    return std::span(gross_).subspan((row - first_row_) * moves_, moves_);
  }
  // The mean cost of entering a whole position, or in intraday style of a round trip.
  float cost() const { return cost_; }

 private:
  int first_row_;
  size_t moves_;
  std::vector<float> gross_;  // [row][move]
  float cost_ = 0;
};

}  // namespace apex
