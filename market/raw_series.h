// One symbol's rows as the reader found them: in order and as numbers, but not yet judged.
#pragma once

#include <vector>

#include "market/bars.h"

namespace apex {

// What a vendor's layout says about a column of corporate actions. The prices may say otherwise.
enum class Convention : uint8_t {
  kMultiplies,  // The prices are raw. As a factor, it multiplies them.
  kDivides,     // The prices are raw, and the factor divides them.
  kIncluded,    // The prices are adjusted for it already.
};

// A column with a value for each bar, 0 where there is none. It is empty if the file lacks it.
struct ActionColumn {
  std::vector<double> values;
  Convention convention = Convention::kMultiplies;
};

struct RawSeries {
  Bars bars;               // Their adjustment is not known yet.
  std::vector<int> lines;  // Of the file, for each bar.

  std::vector<double> adjusted;  // The adjusted close, in the manner of an ActionColumn.
  std::vector<double> returns;   // CRSP's total return, likewise, with NaN for none.
  ActionColumn split;            // New shares for each old one, on the first bar after it.
  ActionColumn dividend;         // Cash per share, on the first bar without it.
  ActionColumn factor;           // The product of all adjustments so far.

  void Erase(std::span<const int> rows) {
    bars.Erase(rows);
    EraseRows(rows, lines);
    for (auto* column : {&adjusted, &returns, &split.values, &dividend.values, &factor.values}) {
      EraseRows(rows, *column);
    }
  }
};

// What became of the rows that are not bars, in all of a file's series.
struct DroppedRows {
  int without_price = 0;
  int repeated = 0;
  int copied = 0;            // Filled in from their neighbours.
  int impossible_opens = 0;  // Outside their bars' ranges. Only the open is dropped.
};

}  // namespace apex
