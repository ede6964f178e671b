#include "common/time.h"

#include <array>
#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace apex {

std::string FormatDate(Time time) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(FloorTo(time, kDay) / kDay))};
  return absl::StrFormat("%04d-%02u-%02u", static_cast<int>(date.year()),
                         static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string FormatDateTime(Time time) {
  const Time seconds = time - FloorTo(time, kDay);
  return absl::StrCat(FormatDate(time), "T", absl::Dec(seconds / kHour, absl::kZeroPad2), ":",
                      absl::Dec(seconds / kMinute % 60, absl::kZeroPad2), ":",
                      absl::Dec(seconds % 60, absl::kZeroPad2));
}

std::string FormatTime(Time time) {
  return time % kDay == 0 ? FormatDate(time) : FormatDateTime(time);
}

std::string FormatInterval(Time interval) {
  constexpr std::array<std::pair<Time, const char*>, 3> kUnits{
      {{kDay, "day"}, {kHour, "hour"}, {kMinute, "minute"}}};
  for (const auto& [length, name] : kUnits) {
    if (interval >= length && interval % length == 0) {
      return absl::StrCat(interval / length, " ", name, interval == length ? "" : "s");
    }
  }
  return absl::StrCat(interval, interval == 1 ? " second" : " seconds");
}

}  // namespace apex
