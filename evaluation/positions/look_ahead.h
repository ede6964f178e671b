// Finds positions that were set with prices from the future, which is the commonest mistake in
// back-testing. A column of `close > SMA20` that is traded from the same day's open changes exactly
// on the days that move its way.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace apex {

struct LookAhead {
  enum class Strength : uint8_t { kNone, kLikely, kCertain };

  Strength strength = Strength::kNone;
  int rows = 0;  // Shifting the positions this many rows later mends it.
  double changes = 0;
  double right = 0;  // Changes in the direction of the move that they should not have known.
};

// How sure a record is to be better than `skill`, the share of changes that a skilful strategy gets
// right at most. It is one of `tries` records, of which one may be lucky.
LookAhead::Strength StrengthOf(const LookAhead& record, double skill, double tries);

// `positions[i]` is held during `moves[i]`. A skilful strategy is right on a share (1 + limit) / 2
// of its changes at most. `columns` is how many series are being tried, one of which may be lucky.
LookAhead FindLookAhead(std::span<const int> positions, std::span<const double> moves, double limit,
                        int columns);

// "is right about that day's move on 95% of the 120 days on which it changes"
std::string Describe(const LookAhead& found);

}  // namespace apex
