// The prices at which the simulator marks, fills and charges, one of each for every row.
#pragma once

#include <array>

#include "common/shared_array.h"

namespace apex {

struct Prices {
  using Column = SharedArray<double>;

  Column close;
  Column adjustment;  // It may be empty where it is 1 throughout.
  // Where an order that fills on this row does so. In intraday style, 0 is a day with no open.
  Column entry;

  // The rest are empty unless the settings need them.

  // Intraday: where a position leaves. It is the close, unless the stop-loss came first.
  Column long_exit = {};
  Column short_exit = {};
  Column size = {};         // Of a full position that is decided at this close; see FullSizes.
  Column half_spread = {};  // What one unit pays on top of the quoted price.
  Column years = {};        // Since the row before.
  Column funding = {};      // The share of its value that a long pays for this bar.

  double AdjustmentAt(int row) const { return adjustment.empty() ? 1 : adjustment[row]; }
};

inline constexpr std::array kPriceColumns = {
    &Prices::close, &Prices::adjustment,  &Prices::entry, &Prices::long_exit, &Prices::short_exit,
    &Prices::size,  &Prices::half_spread, &Prices::years, &Prices::funding};

}  // namespace apex
