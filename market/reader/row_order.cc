#include "market/reader/row_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace apex {

std::optional<int> FindMisdatedRow(std::span<const int> rows, std::span<const double> closes) {
  constexpr size_t kFewestBars = 20;
  constexpr size_t kOneWay = 4;  // Steps with the file's direction for each against it, at least.
  constexpr double kRougher = 1.5;  // Squared moves by date over those by row, at most.
  if (rows.size() < kFewestBars || std::ranges::is_sorted(rows) ||
      std::ranges::is_sorted(rows, std::greater())) {
    return std::nullopt;
  }
  std::vector<int> as_written(rows.size());
  std::iota(as_written.begin(), as_written.end(), 0);
  std::ranges::stable_sort(as_written, {}, [&](int bar) { return rows[bar]; });

  const auto squared_move = [&](size_t from, size_t to) {
    const double move = std::log(closes[to] / closes[from]);
    return std::isfinite(move) ? move * move : 0;
  };
  double by_date = 0;
  double by_row = 0;
  size_t forward = 0;
  for (size_t i = 1; i < rows.size(); ++i) {
    by_date += squared_move(i - 1, i);
    by_row += squared_move(as_written[i - 1], as_written[i]);
    forward += as_written[i] > as_written[i - 1] ? 1 : 0;
  }
  // A file that is sorted by price is smooth too, but runs either way in time.
  const size_t backward = rows.size() - 1 - forward;
  const bool one_way = std::max(forward, backward) >= kOneWay * std::min(forward, backward);
  if (!one_way || by_date <= kRougher * by_row) return std::nullopt;
  const auto against = std::ranges::adjacent_find(
      as_written, [&](int a, int b) { return (b > a) != (forward > backward); });
  return rows[against[1]];
}

}  // namespace apex
