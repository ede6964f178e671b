// Times on a price file's own clock. No time zone is ever applied to them.
#pragma once

#include <cstdint>
#include <string>

#include "absl/time/civil_time.h"

namespace apex {

// Seconds since 1970-01-01 00:00 on that clock.
using Time = int64_t;

inline constexpr Time kMinute = 60;
inline constexpr Time kHour = 60 * kMinute;
inline constexpr Time kDay = 24 * kHour;
inline constexpr Time kWeek = 7 * kDay;
inline constexpr double kYear = 365.25 * kDay;

inline Time ToTime(absl::CivilSecond civil) { return civil - absl::CivilSecond(1970); }
inline absl::CivilSecond ToCivil(Time time) { return absl::CivilSecond(1970) + time; }

// The start of the period that holds `time`, also before 1970.
inline Time FloorTo(Time time, Time period) { return time - ((time % period + period) % period); }

inline Time TimeOfDay(Time time) { return time - FloorTo(time, kDay); }

inline constexpr int kFriday = 4;
inline constexpr int kSaturday = 5;
inline constexpr int kSunday = 6;

// 0 for Monday to 6 for Sunday.
inline int Weekday(Time time) {
  const Time shifted = time + 3 * kDay;
  return static_cast<int>((shifted - FloorTo(shifted, kWeek)) / kDay);
}

std::string FormatDate(Time time);          // 2020-01-31
std::string FormatDateTime(Time time);      // 2020-01-31T09:30:00
std::string FormatTime(Time time);          // Leaves out a time of day that is midnight.
std::string FormatInterval(Time interval);  // "5 minutes", "1 day"

}  // namespace apex
