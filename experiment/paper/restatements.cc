#include "experiment/paper/restatements.h"

#include <algorithm>
#include <cmath>

namespace apex {

Restatement CompareWithSeen(const Bars& bars, const PaperState::Symbol& seen) {
  Restatement found;
  int row = bars.RowAt(seen.times.front());
  double scale_before = NAN;
  for (size_t i = 0; i < seen.times.size(); ++i) {
    for (; row < bars.size() && bars.time[row] < seen.times[i]; ++row)
      found.changed.push_back(bars.time[row]);
    if (row == bars.size() || bars.time[row] != seen.times[i]) {
      if (row > 0) found.changed.push_back(seen.times[i]);  // Otherwise the file just starts later.
      continue;
    }
    // Restated prices are rounded again, often to cents.
    const double rounding = std::min(5e-4 + 0.02 / std::abs(bars.close[row]), 0.01);
    const double scale =
        static_cast<double>(static_cast<float>(bars.AdjustedClose(row))) / seen.closes[i];
    const bool changed = std::abs(scale / std::exchange(scale_before, scale) - 1) > rounding;
    if (changed) found.changed.push_back(seen.times[i]);
    // A last close that was corrected is no new scale: the account is marked to it at the next bar.
    if (!changed || i + 1 < seen.times.size()) found.scale = scale;
    ++row;
  }
  return found;
}

void RememberBars(const Bars& bars, int end, PaperState::Symbol& seen) {
  constexpr int kKept = 600;
  const int first = std::max(0, end - kKept);
  seen.times.assign(bars.time.begin() + first, bars.time.begin() + end);
  seen.closes.clear();
  for (int row = first; row < end; ++row)
    seen.closes.push_back(static_cast<float>(bars.AdjustedClose(row)));
}

}  // namespace apex
