#include "market/features/calendar.h"

#include <cmath>
#include <numbers>

#include "market/features/series.h"

namespace apex {
namespace {

// The share of the day, the month or the year that has passed.
double Phase(CalendarField field, Time time) {
  if (field == CalendarField::kHour) return static_cast<double>(time - FloorTo(time, kDay)) / kDay;
  const absl::CivilDay day(ToCivil(time));
  if (field == CalendarField::kMonth) return (day.month() - 1) / 12.0;
  return (day.day() - 1.0) / (absl::CivilDay(absl::CivilMonth(day) + 1) - 1).day();
}

}  // namespace

absl::Status AddCalendar(const std::vector<Time>& starts, Time interval, const Settings& settings,
                         FeatureTable& table) {
  const auto add = [&](std::string name, auto value_at) {
    std::vector<double> values(starts.size());
    std::ranges::transform(starts, values.begin(), value_at);
    AddColumn({std::move(name), 1, {}, {}, 1, true}, values, 0, table);
  };
  constexpr auto kWeekdays =
      Names("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday");
  constexpr double kTurn = 2 * std::numbers::pi;
  for (const CalendarField field : settings.features_calendar) {
    if (field == CalendarField::kHour && IsDailyOrLonger(interval)) {
      return BadInput("features.calendar has hour, but decisions are ", FormatInterval(interval),
                      " apart; leave it out");
    }
    if (field == CalendarField::kWeekday) {
      for (int day = 0; day < std::ssize(kWeekdays); ++day) {
        add(std::string(kWeekdays[day]), [&](Time time) { return Weekday(time) == day ? 1 : 0; });
      }
      continue;
    }
    // A point on a circle, so that December lies beside January.
    add(absl::StrCat(NameOf(field), "_sin"),
        [&](Time time) { return std::sin(kTurn * Phase(field, time)); });
    add(absl::StrCat(NameOf(field), "_cos"),
        [&](Time time) { return std::cos(kTurn * Phase(field, time)); });
  }
  return absl::OkStatus();
}

}  // namespace apex
