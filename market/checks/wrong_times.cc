#include "market/checks/wrong_times.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace apex {
namespace {

constexpr unsigned kLastMonth = 12;
constexpr unsigned kLongestMonth = 31;

struct Day {
  int bar;  // Its first.
  unsigned month;
  unsigned day;
  double log_close;

  bool Swaps() const { return day <= kLastMonth && day != month; }
};

// The sum of squared moves from one day to the next.
double Roughness(const std::vector<Day>& days, bool swap) {
  std::array<const Day*, size_t{kLastMonth} * kLongestMonth> calendar{};
  for (const Day& each : days) {
    const bool swaps = swap && each.Swaps();
    const unsigned month = swaps ? each.day : each.month;
    const unsigned day = swaps ? each.month : each.day;
    calendar[(month - 1) * kLongestMonth + day - 1] = &each;
  }
  double sum = 0;
  const Day* before = nullptr;
  for (const Day* each : calendar) {
    if (each == nullptr) continue;
    if (before != nullptr) sum += std::pow(each->log_close - before->log_close, 2);
    before = each;
  }
  return sum;
}

std::optional<int> FindInYear(const std::vector<Day>& days) {
  // A year of swapped daily prices is about 18 times as rough. Noise with no memory is about as
  // rough either way, and an outlier can double that.
  constexpr double kRougher = 3;
  constexpr size_t kFewestDays = 40;
  if (days.size() < kFewestDays || Roughness(days, false) <= kRougher * Roughness(days, true)) {
    return std::nullopt;
  }
  return std::ranges::find_if(days, &Day::Swaps)->bar;
}

}  // namespace

std::optional<int> FindSwappedDate(const Bars& bars) {
  namespace chrono = std::chrono;
  std::vector<Day> days;  // Of one year.
  chrono::year year{};
  Time next_day = std::numeric_limits<Time>::min();
  for (int bar = 0; bar < bars.size(); ++bar) {
    if (bars.time[bar] < next_day || bars.close[bar] <= 0) continue;
    next_day = FloorTo(bars.time[bar], kDay) + kDay;
    const chrono::year_month_day date{chrono::sys_days(chrono::days(next_day / kDay - 1))};
    // A swap puts the first days of all months side by side, and some interest rates spike on every
    // one of those days.
    if (!date.ok() || date.day() == chrono::day(1)) continue;
    if (std::exchange(year, date.year()) != date.year()) {
      if (const std::optional<int> found = FindInYear(days)) return found;
      days.clear();
    }
    days.push_back({bar, unsigned{date.month()}, unsigned{date.day()}, std::log(bars.close[bar])});
  }
  return FindInYear(days);
}

std::optional<int> FindAfternoonBeforeMorning(const Bars& bars) {
  constexpr int kFewestBars = 5;  // In the first hour and in the last.
  const auto hour_of = [](Time time) { return TimeOfDay(time) / kHour; };
  std::array<int, 13> counts{};
  for (const Time time : bars.time) {
    const Time hour = hour_of(time);
    if (hour < 1 || hour > 12) return std::nullopt;
    ++counts[hour];
  }
  if (std::min(counts[1], counts[12]) < kFewestBars || std::min(counts[6], counts[7]) > 0) {
    return std::nullopt;
  }
  return static_cast<int>(std::ranges::find(bars.time, 1, hour_of) - bars.time.begin());
}

std::optional<int> FindMisdatedBar(std::span<const int> rows, std::span<const double> closes) {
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
  return against[1];
}

}  // namespace apex
