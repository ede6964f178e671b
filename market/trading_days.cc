#include "market/trading_days.h"

#include <algorithm>
#include <cmath>

#include "market/reader/time_text.h"

namespace apex {

absl::StatusOr<TradingClock> TradingClock::Make(const Settings& settings, const Bars& bars) {
  const std::optional<Clock> start = ParseClock(settings.data_day_start);
  if (!start) {
    return BadInput("data.day_start must be a time such as 17:00, not ", settings.data_day_start);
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
  for (int row = 0; row < bars.size(); ++row) {
    const Time period = clock.Period(bars.time[row], length);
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
  for (const Fault& fault : bars.faults) {
    joined.faults.push_back({clock.Period(fault.time, length), fault.message});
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
