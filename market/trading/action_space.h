// What an agent can do, and the position that each action asks for.
#pragma once

#include <cstdint>
#include <vector>

#include "common/settings/settings.h"

namespace apex {

enum class Side : uint8_t {
  kSwing,  // HOLD, BUY, SELL
  kLong,   // out, long
  kShort,  // out, short
  kBoth,   // out, long, short
};
constexpr auto NamesOf(Side) { return Names("swing", "long", "short", "both"); }

constexpr int ActionCount(Side side) { return side == Side::kLong || side == Side::kShort ? 2 : 3; }

// The target position, -1, 0 or 1. In swing style BUY never adds, and SELL never goes short.
constexpr int TargetOf(Side side, int action, int position) {
  if (side == Side::kSwing) return action == 0 ? position : 2 - action;
  if (action == 0) return 0;
  return side == Side::kShort || action == 2 ? -1 : 1;
}

// The sides that one walk trains.
inline std::vector<Side> SidesOf(const Settings& settings) {
  if (settings.market_style == Style::kSwing) return {Side::kSwing};
  if (settings.ensemble_full == FullVoters::kPaired) return {Side::kLong, Side::kShort};
  return {Side::kLong, Side::kShort, Side::kBoth};
}

}  // namespace apex
