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

void Bars::Note(std::string_view what, Time when) {
  auto remark = std::ranges::find(applied, what, &Remark::what);
  if (remark == applied.end()) remark = applied.insert(remark, {std::string(what), {}});
  remark->times.push_back(when);
}

void Bars::Erase(std::span<const int> rows) {
  EraseRows(rows, time);
  for (const auto column : kBarColumns) EraseRows(rows, this->*column);
  for (UserColumn& column : user_columns) EraseRows(rows, column.values);
}

Time TypicalInterval(const Bars& bars, Span span) {
  if (span.size() < 2) return 0;
  const auto gap = [&](int row) { return bars.time[row] - bars.time[row - 1]; };
  const auto rows = std::views::iota(span.begin + 1, span.end);
  // One gap is nearly always more than half of them all. It is then the median, and no sorting is
  // needed.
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

std::vector<std::string> Describe(const std::vector<Remark>& remarks) {
  std::vector<std::string> lines;
  for (const auto& [what, times] : remarks) {
    std::string& line = lines.emplace_back(what);
    if (times.empty()) continue;
    const auto [first, last] = std::ranges::minmax(times);
    absl::StrAppend(&line, ": ", times.size(), first == last ? ", on " : ", from ",
                    FormatTime(first), first == last ? "" : " to " + FormatTime(last));
  }
  return lines;
}

}  // namespace apex
