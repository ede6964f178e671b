#include "market/checks/opens.h"

#include <algorithm>
#include <cmath>

namespace apex {
namespace {

// Equal, up to the digits that vendors drop.
bool Same(double a, double b) { return std::abs(a - b) <= 1e-7 * std::abs(b); }

// Daily bars on six days of a week mean a market that trades through the night.
bool EndsFullWeek(const Bars& bars, int row) {
  return row >= 5 && row < bars.size() &&
         bars.time[row] - bars.time[row - 5] < 6 * kDay + 12 * kHour;
}

}  // namespace

std::vector<Open> JudgeOpens(const Bars& bars, Time interval) {
  constexpr int kMemory = 30;
  constexpr int kFirstRows = 12;
  const bool daily = IsDailyOrLonger(interval);
  int overnight_until = -1;
  for (int row = 0; row < kFirstRows; ++row) {
    if (EndsFullWeek(bars, row)) overnight_until = kMemory;
  }
  std::vector<Open> opens(bars.size(), Open::kReal);
  for (int row = 0; row < bars.size(); ++row) {
    if (EndsFullWeek(bars, row)) overnight_until = row + kMemory;
    const double open = bars.open[row];
    if (open == 0) {
      opens[row] = Open::kMissing;
    } else if (row > 0) {
      // A few minutes without a trade do not shut a market.
      const bool was_shut = daily ? row > overnight_until
                                  : bars.time[row] - bars.time[row - 1] > interval + 2 * kHour;
      const bool one_price = daily && open == bars.close[row] && bars.high[row] == bars.low[row];
      if (one_price || (was_shut && Same(open, bars.close[row - 1]))) opens[row] = Open::kRepeated;
    }
  }
  return opens;
}

std::optional<Span> FindUnrealOpens(const std::vector<Open>& opens, Span span) {
  const int length = std::min(100, span.size());
  int unreal = 0;
  for (int row = span.begin; row < span.end; ++row) {
    const int first = row + 1 - length;
    if (opens[row] != Open::kReal) ++unreal;
    if (first > span.begin && opens[first - 1] != Open::kReal) --unreal;
    if (first >= span.begin && 2 * unreal > length) return Span{first, row + 1};
  }
  return std::nullopt;
}

}  // namespace apex
