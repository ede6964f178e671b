// Places bars in hours, trading days and weeks, and joins them into longer bars.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "market/bars.h"

namespace apex {

// "00:00", or the hour at which the week opens if its first or last session runs over midnight,
// which would leave a few hours of Sunday or Saturday as a day of their own. The first year of bars
// decides.
std::string UsualDayStart(const Bars& bars, Stamps stamps);

// A clock on which trading days start at midnight, and bars are stamped with their start.
class TradingClock {
 public:
  static absl::StatusOr<TradingClock> Make(const Settings& settings, const Bars& bars);

  // The length of a bar of the file.
  Time interval() const { return interval_; }

  bool starts_at_midnight() const { return shift_ == 0; }

  Time Start(Time stamp) const;
  Time End(Time stamp) const;

  // The start of the hour, day or week that holds the bar. Weeks start on Saturday, so that
  // Friday's close finishes one, and a Sunday evening belongs to the next.
  Time Period(Time stamp, Time length) const;

 private:
  Time interval_ = 0;
  Time shift_ = 0;
  bool stamped_at_end_ = false;
};

// Longer bars, each stamped with its period's start on the trading clock. A user's column has
// its last value in the period.
struct Periods {
  Bars bars;
  std::vector<Span> parts;  // The rows of the shorter bars that each was made from.
};

Periods JoinBars(const Bars& bars, const TradingClock& clock, Time length);

// Whether the last of the `days` is shorter than its weekday has usually been of late.
bool LastDayIsShort(const Bars& bars, const Periods& days);

}  // namespace apex
