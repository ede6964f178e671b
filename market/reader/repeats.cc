#include "market/reader/repeats.h"

#include <algorithm>
#include <map>

#include "common/text.h"
#include "market/reader/layout/header.h"

namespace apex {
namespace {

// Clocks go back in the small hours of a weekend, in the autumn of either hemisphere.
bool ClocksMayGoBack(Time time) {
  const int month = ToCivil(time).month();
  const Time night = time + kHour;  // Some go back from midnight to 23:00.
  return Weekday(night) == kSunday && TimeOfDay(night) < 5 * kHour &&
         ((month >= 2 && month <= 4) || (month >= 9 && month <= 11));
}

}  // namespace

Repeats::Repeats(const SeriesSource& source, std::vector<int>& rows)
    : source_(source), rows_(rows) {
  const auto instant = [&](int row) { return source.Instant(row); };
  const bool newest_first = instant(rows.front()) > instant(rows.back());
  if (std::ranges::adjacent_find(rows, std::less_equal(), instant) == rows.end()) {
    std::ranges::reverse(rows);
  }
  if (!std::ranges::is_sorted(rows, {}, instant)) std::ranges::stable_sort(rows, {}, instant);

  // Where the hour before or after has repeats too, something else is the cause.
  const auto hour_of = [&](int row) { return FloorTo(instant(row), kHour); };
  const auto repeats_in = [&](std::span<int> hour) {
    return std::ranges::adjacent_find(hour, {}, instant) != hour.end();
  };
  for (auto next = rows.begin();
       (next = std::ranges::adjacent_find(next, rows.end(), {}, instant)) != rows.end();) {
    const Time start = hour_of(*next);
    const auto rows_at = [&](Time time) {
      return std::span<int>(std::ranges::equal_range(rows, time, {}, hour_of));
    };
    const std::span<int> hour = rows_at(start);
    const std::span<int> before = rows_at(start - kHour);
    next = rows.begin() + (std::to_address(hour.end()) - rows.data());
    if (ClocksMayGoBack(start) && !before.empty() && !repeats_in(before) &&
        !repeats_in(rows_at(start + kHour))) {
      UntangleRepeatedHour(hour, newest_first);
    }
  }
}

void Repeats::UntangleRepeatedHour(std::span<int> hour, bool newest_first) {
  const Cells& closes = source_.sheet.columns[source_.layout[ColumnRole::kClose]];
  const auto differ = [&](int a, int b) { return AreOneBar(a, b) && closes[a] != closes[b]; };
  if (std::ranges::adjacent_find(hour, differ) == hour.end()) return;
  std::ranges::sort(hour, [&](int a, int b) { return newest_first ? a > b : a < b; });
  // As written, the clock steps back once. In a file that was sorted since, each time stands twice.
  std::vector<int> steps_back;
  for (size_t i = 1; i < hour.size(); ++i) {
    if (source_.Instant(hour[i]) <= source_.Instant(hour[i - 1])) steps_back.push_back(hour[i]);
  }
  if (steps_back.size() == 1) {
    second_pass_.insert(std::ranges::find(hour, steps_back.front()), hour.end());
  } else {
    second_pass_.insert(steps_back.begin(), steps_back.end());
  }
  std::ranges::stable_sort(hour, {}, [&](int row) {
    return std::pair(second_pass_.contains(row), source_.Instant(row));
  });
}

std::string Repeats::Advice() const {
  const Sheet& sheet = source_.sheet;
  const Row names = ColumnNames(sheet);
  // A column of labels has few values, and sets the two rows of every conflict apart.
  for (int column = 0; column < std::ssize(names); ++column) {
    const Cells& cells = sheet.columns[column];
    const auto differs = [&](auto pair) { return cells[pair.first] != cells[pair.second]; };
    if (std::ranges::count(source_.layout.columns, column) > 0 ||
        !std::ranges::all_of(conflicts_, differs)) {
      continue;
    }
    std::map<std::string_view, size_t> counts;
    for (const int row : rows_) ++counts[cells[row]];
    if (5 * counts.size() > rows_.size()) continue;
    const auto [usual, count] =
        *std::ranges::max_element(counts, {}, [](auto& c) { return c.second; });
    const std::string one_kind = SetOption("data.rows", {absl::StrCat(names[column], "=", usual)});
    const std::string symbols = SetOption("data.columns", {"symbol=" + names[column]});
    const bool mostly_one = 10 * count >= 7 * rows_.size();
    return absl::StrCat(", and the rows differ in the column ", names[column], ". ",
                        mostly_one
                            ? absl::StrCat("To read only those of ", usual, ", use ", one_kind)
                            : "To read each of its values as a symbol, use " + symbols);
  }
  if (10 * conflicts_.size() > rows_.size() && conflicts_.size() > 2) {
    return ", as many times do. The rows may be of different symbols or hours: name that column "
           "with "
           "--set data.columns=symbol=NAME or clock=NAME";
  }
  return "; say which row is right with --set data.duplicates=first or last";
}

std::vector<Fault> Repeats::Faults() const {
  std::vector<Fault> faults;
  const std::string advice = conflicts_.empty() ? "" : Advice();
  for (const auto [first, second] : conflicts_) {
    const Time time = source_.times.time[second];
    if (!faults.empty() && faults.back().time == time) continue;
    faults.push_back(
        {time, absl::StrCat(source_.sheet.Line(second), ": ", FormatTime(time),
                            " has another close on ", source_.sheet.Line(first), advice)});
  }
  return faults;
}

}  // namespace apex
