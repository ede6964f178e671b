// What a column holds, judged by its cells.
#pragma once

#include "market/reader/number_text.h"
#include "market/reader/sheet.h"

namespace apex {

inline constexpr int kRowsSampled = 400;

// Whether most of the values in a sample of the column pass `test`.
bool Mostly(const Cells& cells, auto test) {
  int balance = 0;
  for (int row = 0; row < cells.size(); row += 1 + cells.size() / kRowsSampled) {
    if (!IsMissing(cells[row])) balance += test(cells[row]) ? 1 : -1;
  }
  return balance > 0;
}

// Dates that cannot be taken for numbers.
bool HoldsDates(const Cells& cells);

// Times of day alone. They need a colon, unless the column is `named` as a time.
bool HoldsClocks(const Cells& cells, bool named);

// Stamps that are not at midnight.
bool HasTimesOfDay(const Cells& cells);

// Whether every row has the same text in both.
bool Alike(const Cells& a, const Cells& b);

}  // namespace apex
