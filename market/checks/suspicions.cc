#include "market/checks/suspicions.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "market/checks/opens.h"
#include "market/checks/sign_link.h"

namespace apex {
namespace {

// A move within 5% of a usual split ratio, either way, that no adjusted close accounts for.
bool LooksLikeSplit(const Bars& bars, int row) {
  const double ratio = bars.AdjustedClose(row) / bars.AdjustedClose(row - 1);
  if (ratio <= 0 || (ratio > 0.75 && ratio < 1.4)) return false;
  const double factor = std::max(ratio, 1 / ratio);
  return std::abs(factor / (factor < 1.75 ? 1.5 : std::round(factor)) - 1) < 0.05;
}

// Prices that can be traded at stay far inside these bounds.
void LookAtMemory(const Bars& bars, Span span, std::vector<std::string>& lines) {
  constexpr double kSmooth = 0.5;
  constexpr double kJagged = -0.35;
  const auto move = [&](int row) {
    return MoveBetween(bars.AdjustedClose(row - 1), bars.AdjustedClose(row));
  };
  const double strength = SignLink({span.begin + 2, span.end},
                                   [&](int row) { return TwoMoves{move(row - 1), move(row)}; });
  if (strength > kSmooth)
    lines.emplace_back("moves that repeat the last, as in smoothed or interpolated prices");
  if (strength < kJagged)
    lines.emplace_back("moves that undo the last, as with two sources mixed, or a bid and an ask");
}

void LookFor(const char* what, const Bars& bars, Span span, std::vector<std::string>& lines,
             auto holds) {
  int count = 0;
  Span where;
  for (int row = std::max(1, span.begin); row < span.end; ++row) {
    if (holds(row)) where = {count++ == 0 ? row : where.begin, row + 1};
  }
  if (count == 0) return;
  lines.push_back(absl::StrCat(
      what, ": ", count,
      count == 1 ? ", on " + bars.Label(where.begin) : ", from " + Describe(bars, where)));
}

}  // namespace

std::vector<std::string> Suspicions(const Bars& bars, Span span) {
  const Time longest_gap = std::max(6 * kDay, 5 * TypicalInterval(bars, span) / 2);
  std::vector<std::string> lines;
  LookFor("gaps longer than a holiday", bars, span, lines,
          [&](int row) { return bars.time[row] - bars.time[row - 1] > longest_gap; });
  LookFor("jumps that look like splits", bars, span, lines,
          [&](int row) { return LooksLikeSplit(bars, row); });
  LookFor("flat filler bars", bars, span, lines, [&](int row) {
    return bars.close[row] == bars.close[row - 1] && bars.high[row] == bars.close[row] &&
           bars.low[row] == bars.close[row] && bars.volume[row] == 0;
  });
  constexpr double kRounding = 1.001;
  const auto outside = [&](const std::vector<double>& prices) {
    return [&](int row) { return bars.OutsideRange(row, prices[row], kRounding); };
  };
  LookFor("opens outside the bar's range", bars, span, lines, outside(bars.open));
  LookFor("closes outside the bar's range", bars, span, lines, outside(bars.close));
  if (OpensAreStale(bars, span)) lines.push_back(absl::StrCat("opens that ", kStaleOpens));
  LookAtMemory(bars, span, lines);
  return lines;
}

std::vector<std::string> AllSuspicions(const Bars& bars) {
  std::vector<std::string> lines = Suspicions(bars, bars.all());
  const std::vector<Open> opens = JudgeOpens(bars, TypicalInterval(bars, bars.all()));
  LookFor("missing opens", bars, bars.all(), lines,
          [&](int row) { return opens[row] == Open::kMissing; });
  LookFor("opens that only repeat a close", bars, bars.all(), lines,
          [&](int row) { return opens[row] == Open::kRepeated; });
  return lines;
}

}  // namespace apex
