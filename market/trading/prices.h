// The prices at which the simulator marks and fills, one of each for every row.
#pragma once

#include <array>
#include <vector>

namespace apex {

struct Prices {
  std::vector<double> close;
  std::vector<double> adjustment;

  // Where an order that fills on this row does so. In intraday style, 0 is a day with no open.
  std::vector<double> entry;

  // Intraday: where a position leaves. It is the close, unless the stop-loss came first.
  std::vector<double> long_exit;
  std::vector<double> short_exit;
};

inline constexpr std::array kPriceColumns = {&Prices::close, &Prices::adjustment, &Prices::entry,
                                             &Prices::long_exit, &Prices::short_exit};

}  // namespace apex
