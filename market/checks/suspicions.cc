#include "market/checks/suspicions.h"

#include <algorithm>
#include <iterator>

#include "market/checks/opens.h"
#include "market/checks/untradable.h"

namespace apex {
namespace {

void LookFor(std::string_view what, Span span, std::vector<Suspicion>& found, auto holds) {
  std::vector<int> rows;
  for (int row = std::max(1, span.begin); row < span.end; ++row) {
    if (holds(row)) rows.push_back(row);
  }
  if (!rows.empty()) found.push_back({what, std::move(rows)});
}

std::vector<Remark> AsRemarks(const Bars& bars, const std::vector<Suspicion>& found) {
  std::vector<Remark> remarks;
  for (const auto& [what, rows] : found) {
    Remark& remark = remarks.emplace_back(std::string(what));
    for (const int row : rows) remark.times.push_back(bars.time[row]);
  }
  return remarks;
}

}  // namespace

std::vector<Suspicion> SuspectBars(const Bars& bars, Span span) {
  const Time longest_gap = std::max(6 * kDay, 5 * TypicalInterval(bars, span) / 2);
  std::vector<Suspicion> found;
  LookFor("gaps longer than a holiday", span, found,
          [&](int row) { return bars.time[row] - bars.time[row - 1] > longest_gap; });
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

std::vector<Remark> Suspicions(const Bars& bars, Span span) {
  std::vector<Remark> remarks = AsRemarks(bars, SuspectBars(bars, span));
  if (std::string cause = WhyUntradable(bars, span); !cause.empty()) {
    remarks.push_back({std::move(cause), {}});
  }
  return remarks;
}

std::vector<Remark> AllSuspicions(const Bars& bars) {
  const std::vector<Open> opens = JudgeOpens(bars, TypicalInterval(bars, bars.all()));
  std::vector<Suspicion> found;
  LookFor("missing opens", bars.all(), found,
          [&](int row) { return opens[row] == Open::kMissing; });
  LookFor("opens that only repeat a close", bars.all(), found,
          [&](int row) { return opens[row] == Open::kRepeated; });
  std::vector<Remark> remarks = Suspicions(bars, bars.all());
  std::ranges::move(AsRemarks(bars, found), std::back_inserter(remarks));
  return remarks;
}

}  // namespace apex
