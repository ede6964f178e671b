#include "market/suspicions.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "market/opens.h"

namespace apex {
namespace {

// A move within 5% of a usual split ratio, either way, that no adjusted close accounts for.
bool LooksLikeSplit(const Bars& bars, int row) {
  const double ratio =
      bars.close[row] * bars.adjustment[row] / (bars.close[row - 1] * bars.adjustment[row - 1]);
  if (ratio <= 0 || (ratio > 0.75 && ratio < 1.4)) return false;
  const double factor = std::max(ratio, 1 / ratio);
  return std::abs(factor / (factor < 1.75 ? 1.5 : std::round(factor)) - 1) < 0.05;
}

}  // namespace

std::vector<std::string> Suspicions(const Bars& bars) {
  const Time interval = TypicalInterval(bars, bars.all());
  const std::vector<Open> opens = JudgeOpens(bars, interval);
  std::vector<std::string> lines;
  const auto look_for = [&](const char* what, auto holds) {
    int count = 0;
    Span where;
    for (int row = 1; row < bars.size(); ++row) {
      if (!holds(row)) continue;
      where = {count++ == 0 ? row : where.begin, row + 1};
    }
    if (count == 0) return;
    lines.push_back(absl::StrCat(
        what, ": ", count,
        count == 1 ? ", on " + bars.Label(where.begin) : ", from " + Describe(bars, where)));
  };
  look_for("gaps longer than a holiday", [&](int row) {
    return bars.time[row] - bars.time[row - 1] > std::max(6 * kDay, 5 * interval / 2);
  });
  look_for("jumps that look like splits", [&](int row) { return LooksLikeSplit(bars, row); });
  look_for("flat filler bars", [&](int row) {
    return bars.close[row] == bars.close[row - 1] && bars.high[row] == bars.close[row] &&
           bars.low[row] == bars.close[row] && bars.volume[row] == 0;
  });
  look_for("missing opens", [&](int row) { return opens[row] == Open::kMissing; });
  look_for("opens that only repeat a close",
           [&](int row) { return opens[row] == Open::kRepeated; });
  look_for("closes outside the bar's range", [&](int row) {
    return bars.low[row] > 0 && bars.high[row] > 0 &&
           (bars.close[row] > 1.001 * bars.high[row] || 1.001 * bars.close[row] < bars.low[row]);
  });
  return lines;
}

}  // namespace apex
