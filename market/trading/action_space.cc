#include "market/trading/action_space.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace apex {

ActionSpace::ActionSpace(const Settings& settings) : style_(settings.market_style) {
  const Doubles given = carries_positions() ? settings.market_positions : Doubles{-1, 0, 1};
  const std::set<double> allowed(given.begin(), given.end());
  std::set<double> ladder = {0};
  ladder.insert(allowed.begin(), allowed.end());
  ladder_.assign(ladder.begin(), ladder.end());
  flat_ = static_cast<int>(std::ranges::find(ladder_, 0) - ladder_.begin());
  for (const double position : allowed) choices_.push_back(RungOf(position));

  if (carries_positions()) {
    sides_ = {allowed == std::set<double>{0, 1} ? Side::kSwing : Side::kLadder};
  } else {
    sides_ = {Side::kLong, Side::kShort};
    if (settings.ensemble_full != FullVoters::kPaired) sides_.push_back(Side::kBoth);
  }
}

bool ActionSpace::has_part_sizes() const {
  const double largest = std::max(-ladder_.front(), ladder_.back());
  return std::ranges::any_of(
      ladder_, [&](double position) { return position != 0 && std::abs(position) < largest; });
}

int ActionSpace::RungOf(double position) const {
  const auto distance = [&](double step) { return std::abs(step - position); };
  return static_cast<int>(std::ranges::min_element(ladder_, {}, distance) - ladder_.begin()) -
         flat_;
}

std::vector<int> ActionSpace::HeldRungs() const {
  if (!carries_positions()) return {0};
  std::vector<int> rungs(ladder_.size());
  std::iota(rungs.begin(), rungs.end(), -flat_);
  return rungs;
}

int ActionSpace::ActionCount(Side side) const {
  if (side == Side::kLadder) return static_cast<int>(choices_.size());
  return side == Side::kLong || side == Side::kShort ? 2 : 3;
}

std::vector<Move> ActionSpace::MovesOf(Side side) const {
  std::vector<Move> moves;
  if (carries_positions()) {
    for (size_t i = 1; i < choices_.size(); ++i) moves.push_back({choices_[i - 1], choices_[i]});
  } else {
    for (int action = 1; action < ActionCount(side); ++action) {
      moves.push_back({0, TargetOf(side, action, 0)});
    }
  }
  return moves;
}

std::string_view ActionSpace::NameOfChange(double held, double target) const {
  const auto names =
      carries_positions() ? Names("SELL", "HOLD", "BUY") : Names("SHORT", "OUT", "LONG");
  if (target == held) return names[1];
  return target > held ? names[2] : names[0];
}

}  // namespace apex
