#include "market/checks/suspicions.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "market/checks/opens.h"
#include "market/checks/untradable.h"

namespace apex {
namespace {

// A move within 5% of a usual split ratio, either way, that no adjusted close accounts for.
bool LooksLikeSplit(const Bars& bars, int row) {
  const double ratio = bars.AdjustedClose(row) / bars.AdjustedClose(row - 1);
  if (ratio <= 0 || (ratio > 0.75 && ratio < 1.4)) return false;
  const double factor = std::max(ratio, 1 / ratio);
  return std::abs(factor / (factor < 1.75 ? 1.5 : std::round(factor)) - 1) < 0.05;
}

void LookFor(std::string_view what, Span span, std::vector<Suspicion>& found, auto holds) {
  std::vector<int> rows;
  for (int row = std::max(1, span.begin); row < span.end; ++row) {
    if (holds(row)) rows.push_back(row);
  }
  if (!rows.empty()) found.push_back({what, std::move(rows)});
}

}  // namespace

std::vector<Suspicion> SuspectBars(const Bars& bars, Span span) {
  const Time longest_gap = std::max(6 * kDay, 5 * TypicalInterval(bars, span) / 2);
  std::vector<Suspicion> found;
  LookFor("gaps longer than a holiday", span, found,
          [&](int row) { return bars.time[row] - bars.time[row - 1] > longest_gap; });
  LookFor("jumps that look like splits", span, found,
          [&](int row) { return LooksLikeSplit(bars, row); });
  LookFor("flat filler bars", span, found, [&](int row) {
    return bars.close[row] == bars.close[row - 1] && bars.high[row] == bars.close[row] &&
           bars.low[row] == bars.close[row] && bars.volume[row] == 0;
  });
  constexpr double kRounding = 1.001;
  const auto outside = [&](const std::vector<double>& prices) {
    return [&](int row) { return bars.OutsideRange(row, prices[row], kRounding); };
  };
  LookFor("opens outside the bar's range", span, found, outside(bars.open));
  LookFor("closes outside the bar's range", span, found, outside(bars.close));
  return found;
}

std::string Describe(const Bars& bars, const Suspicion& suspicion) {
  const auto& [what, rows] = suspicion;
  return absl::StrCat(what, ": ", rows.size(),
                      rows.size() == 1
                          ? ", on " + bars.Label(rows.front())
                          : ", from " + Describe(bars, Span{rows.front(), rows.back() + 1}));
}

std::vector<std::string> Suspicions(const Bars& bars, Span span) {
  std::vector<std::string> lines;
  for (const Suspicion& each : SuspectBars(bars, span)) lines.push_back(Describe(bars, each));
  if (const std::string_view cause = WhyUntradable(bars, span); !cause.empty()) {
    lines.emplace_back(cause);
  }
  return lines;
}

std::vector<std::string> AllSuspicions(const Bars& bars) {
  const std::vector<Open> opens = JudgeOpens(bars, TypicalInterval(bars, bars.all()));
  std::vector<Suspicion> found;
  LookFor("missing opens", bars.all(), found,
          [&](int row) { return opens[row] == Open::kMissing; });
  LookFor("opens that only repeat a close", bars.all(), found,
          [&](int row) { return opens[row] == Open::kRepeated; });
  std::vector<std::string> lines = Suspicions(bars, bars.all());
  for (const Suspicion& each : found) lines.push_back(Describe(bars, each));
  return lines;
}

}  // namespace apex
