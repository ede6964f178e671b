#include "market/trading_days.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "market/reader/time_text.h"

namespace apex {

std::string UsualDayStart(const Bars& bars, Stamps stamps) {
  const Span year{0, bars.RowAt(bars.time.front() + 366 * kDay)};
  const Time interval = TypicalInterval(bars, year);
  const Time to_start = stamps == Stamps::kEnd ? interval : 0;
  size_t weekends = 0;
  std::vector<Time> hours;
  for (int row = 1; row < year.end && !IsDailyOrLonger(interval); ++row) {
    if (bars.time[row] - bars.time[row - 1] <= kDay + interval) continue;
    ++weekends;
    const Time last = bars.time[row - 1] - to_start;
    const Time first = bars.time[row] - to_start;
    const bool evening = TimeOfDay(first) > 12 * kHour;
    const bool saturday = Weekday(last) == kSaturday && TimeOfDay(last) < TimeOfDay(first);
    if (evening ? Weekday(first) == kSunday : saturday) hours.push_back(TimeOfDay(first) / kHour);
  }
  // On a clock without summer time the week opens at two hours. The later keeps Fridays whole.
  if (hours.empty() || 4 * hours.size() < weekends) return "00:00";
  std::ranges::sort(hours);
  return absl::StrFormat("%02d:00", hours[hours.size() * 9 / 10]);
}

absl::StatusOr<TradingClock> TradingClock::Make(const Settings& settings, const Bars& bars) {
  const std::optional<Clock> start =
      ParseClock(settings.data_day_start == "auto" ? "00:00" : settings.data_day_start);
  if (!start) {
    return BadInput("data.day_start must be auto or a time such as 17:00, not ",
                    settings.data_day_start);
  }
  TradingClock clock;
  clock.interval_ = bars.size() < 2 ? kDay : TypicalInterval(bars, bars.all());
  clock.shift_ = start->seconds > 12 * kHour ? kDay - start->seconds : -start->seconds;
  clock.stamped_at_end_ = settings.data_stamps == Stamps::kEnd;
  if (IsDailyOrLonger(clock.interval_) && (clock.shift_ != 0 || clock.stamped_at_end_)) {
    return BadInput(
        "data.day_start and data.stamps are for bars shorter than a day, and these are ",
        FormatInterval(clock.interval_), " apart");
  }
  return clock;
}

Time TradingClock::Start(Time stamp) const {
  if (IsDailyOrLonger(interval_)) return FloorTo(stamp, kDay);
  return stamp + shift_ - (stamped_at_end_ ? interval_ : 0);
}

Time TradingClock::End(Time stamp) const {
  return Start(stamp) + (IsDailyOrLonger(interval_) ? kDay : interval_);
}

Time TradingClock::Period(Time stamp, Time length) const {
  constexpr Time kFirstSaturday = 2 * kDay;
  // A session's first bar may be short, so an end stamp is placed by its last second.
  const Time inside = stamped_at_end_ ? End(stamp) - 1 : Start(stamp);
  return FloorTo(inside - kFirstSaturday, length) + kFirstSaturday;
}

Periods JoinBars(const Bars& bars, const TradingClock& clock, Time length) {
  Periods periods;
  Bars& joined = periods.bars;
  joined.symbol = bars.symbol;
  joined.applied = bars.applied;
  joined.ends_worthless = bars.ends_worthless;
  for (int row = 0; row < bars.size(); ++row) {
    Time period = clock.Period(bars.time[row], length);
    // Where summer time opens the week an hour before the day's start, that hour is Monday's too.
    const bool early = length == kDay && !clock.starts_at_midnight() && row > 0 &&
                       bars.time[row] - bars.time[row - 1] > kDay && Weekday(period) == kSunday &&
                       TimeOfDay(clock.Start(bars.time[row])) >= 20 * kHour;
    if (early) period += kDay;
    if (joined.time.empty() || period > joined.time.back()) {
      periods.parts.push_back({row, row});
      joined.time.push_back(period);
      joined.open.push_back(bars.open[row]);
      joined.high.push_back(bars.high[row]);
      joined.low.push_back(bars.low[row]);
      joined.close.push_back(0);
      joined.volume.push_back(0);
      joined.adjustment.push_back(bars.adjustment[row]);
    }
    // A dividend or split inside the period restates what came before it.
    const double restate = joined.adjustment.back() / bars.adjustment[row];
    periods.parts.back().end = row + 1;
    joined.open.back() *= restate;
    joined.high.back() = std::max(joined.high.back() * restate, bars.high[row]);
    joined.low.back() = std::min(joined.low.back() * restate, bars.low[row]);
    joined.close.back() = bars.close[row];
    joined.volume.back() = joined.volume.back() / restate + bars.volume[row];
    joined.adjustment.back() = bars.adjustment[row];
  }
  for (const UserColumn& column : bars.user_columns) {
    UserColumn& latest = joined.user_columns.emplace_back(column.name);
    for (const Span part : periods.parts) {
      int row = part.end - 1;
      while (row > part.begin && std::isnan(column.values[row])) --row;
      latest.values.push_back(column.values[row]);
    }
  }
  for (Fault fault : bars.faults) {
    const Time last = clock.Period(fault.time + fault.length, length);
    fault.time = clock.Period(fault.time, length);
    fault.length = last - fault.time;
    joined.faults.push_back(std::move(fault));
  }
  return periods;
}

bool LastDayIsShort(const Bars& bars, const Periods& days) {
  constexpr size_t kWeeks = 5;
  constexpr Time kQuietSpell = 15 * kMinute;  // A thin market's last trade may come a little early.
  const int last = days.bars.size() - 1;
  const auto length = [&](int day) {
    return bars.time[days.parts[day].end - 1] - bars.time[days.parts[day].begin];
  };
  std::vector<Time> usual;
  for (int day = last - 1; day >= 0 && usual.size() < kWeeks; --day) {
    if (Weekday(days.bars.time[day]) == Weekday(days.bars.time[last])) usual.push_back(length(day));
  }
  if (usual.empty()) return false;
  std::ranges::sort(usual);
  return length(last) + kQuietSpell < usual[usual.size() / 2];
}

}  // namespace apex
