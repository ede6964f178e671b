#include "market/bars.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/str_cat.h"

namespace apex {

int Bars::RowAt(Time when) const {
  return static_cast<int>(std::ranges::lower_bound(time, when) - time.begin());
}

std::string Bars::Label(int row) const {
  const bool dates = time[0] % kDay == 0 && time[std::min(1, size() - 1)] % kDay == 0;
  return dates ? FormatTime(time[row]) : FormatDateTime(time[row]);
}

Time TypicalInterval(const Bars& bars, Span span) {
  if (span.size() < 2) return 0;
  const auto gap = [&](int row) { return bars.time[row] - bars.time[row - 1]; };
  const auto rows = std::views::iota(span.begin + 1, span.end);
  // Nearly always one gap has a majority, which spares a long file the selection.
  const Time likely = gap(span.begin + span.size() / 2);
  if (2 * std::ranges::count(rows, likely, gap) > span.size()) return likely;
  std::vector<Time> gaps(rows.size());
  std::ranges::transform(rows, gaps.begin(), gap);
  const auto middle = gaps.begin() + (std::ssize(gaps) - 1) / 2;
  std::ranges::nth_element(gaps, middle);
  return *middle;
}

std::string Describe(const Bars& bars, Span span) {
  return absl::StrCat(bars.Label(span.begin), " to ", bars.Label(span.end - 1));
}

}  // namespace apex
