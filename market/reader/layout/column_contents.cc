#include "market/reader/layout/column_contents.h"

#include "absl/strings/match.h"
#include "market/reader/time_text.h"

namespace apex {

bool HoldsDates(const Cells& cells) {
  return Mostly(cells, [](auto cell) { return ParseStamp(cell) && !LooksLikeNumber(cell); });
}

bool HoldsClocks(const Cells& cells, bool named) {
  return Mostly(cells, [&](auto cell) {
    return (named || absl::StrContains(cell, ':')) && (cell.size() < 3 || ParseClock(cell));
  });
}

bool HasTimesOfDay(const Cells& cells) {
  return Mostly(cells,
                [](auto cell) { return ParseStamp(cell).value_or(Stamp{}).clock.seconds > 0; });
}

bool Alike(const Cells& a, const Cells& b) {
  for (int row = 0; row < a.size(); ++row) {
    if (a[row] != b[row]) return false;
  }
  return true;
}

}  // namespace apex
