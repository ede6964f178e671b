#include "market/reader/wrong_times.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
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
    // Swapping gathers the months' first days, on which some rates always spike.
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
  const auto hour_of = [](Time time) { return (time - FloorTo(time, kDay)) / kHour; };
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

}  // namespace apex
