// What an agent may hold, and what each of its actions means.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/settings/settings.h"
#include "market/bars.h"

namespace apex {

// The list of actions that one agent chooses from.
enum class Side : uint8_t {
  kSwing,  // HOLD, BUY, SELL
  kLong,   // out, long
  kShort,  // out, short
  kBoth,   // out, long, short
};
constexpr auto NamesOf(Side) { return Names("swing", "long", "short", "both"); }

constexpr int ActionCount(Side side) { return side == Side::kLong || side == Side::kShort ? 2 : 3; }

// The number of positions other than flat. From flat, action 1 + k asks for the k-th of them.
constexpr int HoldingCount(Side side) { return side == Side::kBoth ? 2 : 1; }

// The target position, -1, 0 or 1. In swing style BUY never adds, and SELL never goes short.
constexpr int TargetOf(Side side, int action, int position) {
  if (side == Side::kSwing) return action == 0 ? position : 2 - action;
  if (action == 0) return 0;
  return side == Side::kShort || action == 2 ? -1 : 1;
}

// A swing agent is flat or long, and keeps its position from bar to bar. An intraday agent is flat
// at every decision, and may be long or short from the next day's open to that day's close.
class ActionSpace {
 public:
  constexpr explicit ActionSpace(Style style) : style_(style) {}
  explicit ActionSpace(const Settings& settings) : ActionSpace(settings.market_style) {}

  Style style() const { return style_; }

  // Whether a position is still open when the next decision is taken.
  bool carries_positions() const { return style_ == Style::kSwing; }

  bool may_go_short() const { return style_ == Style::kIntraday; }

  // The positions that an agent may hold when it decides.
  std::span<const int> held_positions() const {
    static constexpr std::array kFlatOrLong = {0, 1};
    return std::span(kFlatOrLong).first(carries_positions() ? 2 : 1);
  }

  // How many rows before a span its first decision is taken. A swing test starts with a decision,
  // and an intraday test starts with a day that was decided at the close before.
  int lead_rows() const { return carries_positions() ? 0 : 1; }

  // The rows at whose closes the trades of `span` are decided.
  Span DecisionRows(Span span) const { return {span.begin - lead_rows(), span.end}; }

  // What a signal calls the move from the position `held` to `target`.
  std::string_view NameOfMove(int held, int target) const {
    if (!carries_positions()) return Names("SHORT", "OUT", "LONG")[target + 1];
    return Names("SELL", "HOLD", "BUY")[target - held + 1];
  }

 private:
  Style style_;
};

// The sides that one walk trains.
inline std::vector<Side> SidesOf(const Settings& settings) {
  if (!ActionSpace(settings).may_go_short()) return {Side::kSwing};
  if (settings.ensemble_full == FullVoters::kPaired) return {Side::kLong, Side::kShort};
  return {Side::kLong, Side::kShort, Side::kBoth};
}

}  // namespace apex
