// Finds jumps that the market did not make: raw splits and bad quotes. A real jump comes with news,
// which shows as heavy trading, a wide range, or unrest afterwards.
#pragma once

#include <optional>

#include "market/bars.h"

namespace apex {

struct Jump {
  enum class Kind : uint8_t {
    kLasting,  // Like a split.
    kUndone,   // The closes of `rows` are off, and the next is back.
    kOpen,     // Only the open is off.
  };
  Kind kind;
  Span rows;
  double factor;  // By which the price changed.
};

struct SplitGuess {
  double new_shares;
  double old_shares;
  double miss;  // The log of the factor by which the jump differs from the nearest common split.
};

// The nearest common split or, where none is near, the jump itself.
SplitGuess GuessSplit(const Bars& bars, const Jump& jump);

// The first jump with no sign of news from row `from` on. A future that is adjusted by subtracting
// may come near 0, so with `in_points` a move must be unusual in points as well.
std::optional<Jump> NextJump(const Bars& bars, int from, bool in_points);

}  // namespace apex
