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

  // The first bar's reward before costs, for the position that action 1 + `holding` asks for.
  float Gross(int row, int holding) const { return gross_[holding][row - first_row_]; }

  // The mean cost of entering a position, or in intraday style of a round trip.
  float cost() const { return cost_; }

 private:
  int first_row_;
  std::vector<std::vector<float>> gross_;
  float cost_ = 0;
};

}  // namespace apex
