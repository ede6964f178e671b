// What an agent may hold, and what each of its actions means.
//
// The allowed positions and 0 form a ladder, and a rung counts the steps from flat. With the
// positions [-1, -0.5, 0, 0.5, 1], the rungs run from -2 to 2. Transitions and votes hold rungs.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/settings/settings.h"
#include "market/bars.h"

namespace apex {

// The list of actions that one agent chooses from.
enum class Side : uint8_t {
  kSwing,   // HOLD, BUY, SELL, where the positions are 0 and 1
  kLong,    // out, long
  kShort,   // out, short
  kBoth,    // out, long, short
  kLadder,  // any other positions, from the lowest to the highest
};
constexpr auto NamesOf(Side) { return Names("swing", "long", "short", "both", "positions"); }

// Holding the rung `to` in place of the rung `from`. The recipes method values each such move.
struct Move {
  int from;
  int to;
};

// A swing agent keeps its position from bar to bar. An intraday agent is flat at every decision,
// and may be long or short from the next day's open to that day's close.
class ActionSpace {
 public:
  explicit ActionSpace(const Settings& settings);

  Style style() const { return style_; }
  // Whether a position is still open when the next decision is taken.
  bool carries_positions() const { return style_ == Style::kSwing; }
  bool may_go_short() const { return choices_.front() < 0; }
  // Whether some position is smaller than the largest, but not flat.
  bool has_part_sizes() const;

  double PositionOf(int rung) const { return ladder_[rung + flat_]; }
  int RungOf(double position) const;  // The nearest.
  // The rungs that an agent may choose, from the lowest.
  const std::vector<int>& choices() const { return choices_; }
  // Those that it may be on when it decides. An account starts flat even if 0 is no choice.
  std::vector<int> HeldRungs() const;

  // The sides that one walk trains.
  const std::vector<Side>& sides() const { return sides_; }
  int ActionCount(Side side) const;
  // The rung that an action asks for, from the rung `held`.
  int TargetOf(Side side, int action, int held) const {
    if (side == Side::kLadder) return choices_[action];
    if (side == Side::kSwing) return action == 0 ? held : 2 - action;
    if (action == 0) return 0;
    return side == Side::kShort || action == 2 ? -1 : 1;
  }
  // Swing: each step up the ladder. Intraday: from flat to each other position. From flat, action
  // 1 + k asks for the end of move k.
  std::vector<Move> MovesOf(Side side) const;
  // How much of a full position a move trades.
  double WidthOf(Move move) const { return std::abs(PositionOf(move.to) - PositionOf(move.from)); }

  // How many rows before a span its first decision is taken. A swing test starts with a decision,
  // and an intraday test starts with a day that was decided at the close before.
  int lead_rows() const { return carries_positions() ? 0 : 1; }
  // The rows at whose closes the trades of `span` are decided.
  Span DecisionRows(Span span) const { return {span.begin - lead_rows(), span.end}; }

  // What a signal calls the change from the position `held` to `target`.
  std::string_view NameOfChange(double held, double target) const;

 private:
  Style style_;
  Doubles ladder_;
  int flat_ = 0;  // The place of 0 in the ladder.
  std::vector<int> choices_;
  std::vector<Side> sides_;
};

inline std::vector<Side> SidesOf(const Settings& settings) { return ActionSpace(settings).sides(); }

}  // namespace apex
