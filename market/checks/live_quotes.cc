#include "market/checks/live_quotes.h"

#include <algorithm>

namespace apex {
namespace {

constexpr int kBarsBefore = 7;  // They tell the frequency.

// Whether `later` lies in the period that the bar stamped `bar` covers.
bool InOnePeriod(Time bar, Time later, Time interval) {
  const Time days = (FloorTo(later, kDay) - FloorTo(bar, kDay)) / kDay;
  if (interval >= 25 * kDay && interval <= 32 * kDay) {
    return absl::CivilMonth(ToCivil(bar)) == absl::CivilMonth(ToCivil(later));
  }
  if (interval < 5 * kDay + kHour || interval > 8 * kDay) return days == 0;
  // A weekly bar that is stamped on Sunday or Monday covers the week that follows. Any other covers
  // the week up to its Friday.
  const int weekday = Weekday(bar);
  return weekday == kSunday || weekday == 0 ? days < 7 : days <= kFriday - weekday;
}

}  // namespace

std::vector<int> FindLiveQuotes(const Bars& bars) {
  std::vector<int> quotes;
  const std::vector<Time>& time = bars.time;
  for (int row = kBarsBefore; row < bars.size(); ++row) {
    const Time step_before = time[row - 1] - time[row - 2];
    if (!IsDailyOrLonger(step_before)) continue;
    const Time step = time[row] - time[row - 1];
    const bool last = row + 1 == bars.size();
    if (!last && (step >= step_before || (step >= kDay && step_before < 5 * kDay))) continue;
    // The shortest step is the frequency, since a thin market skips bars.
    Time interval = step_before;
    for (int i = row - kBarsBefore + 1; i < row; ++i)
      interval = std::min(interval, time[i] - time[i - 1]);
    if (!IsDailyOrLonger(interval)) continue;
    const auto shares = [&](int own) { return InOnePeriod(time[own - 1], time[own], interval); };
    const auto stamped_earlier = [&](Time bar) {
      return TimeOfDay(bar) + kHour < TimeOfDay(time[row]) &&
             TimeOfDay(bar) == TimeOfDay(time[row - 1]);
    };
    const bool lone = shares(row) && (last || !shares(row + 1));
    // Midnight on a clock that changes for the summer may be stamped 23:00.
    const bool late = last && TimeOfDay(time[row]) != 23 * kHour &&
                      std::all_of(time.end() - 1 - kBarsBefore, time.end() - 1, stamped_earlier);
    if (lone || late) quotes.push_back(row);
  }
  return quotes;
}

}  // namespace apex
