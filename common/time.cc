#include "common/time.h"

#include <array>
#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace apex {
namespace {

// Results have millions of times, and a format string would take longer than all else.
void AppendTwoDigits(char before, int64_t number, std::string& text) {
  text += {before, static_cast<char>('0' + number / 10), static_cast<char>('0' + number % 10)};
}

}  // namespace

std::string FormatDate(Time time) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(FloorTo(time, kDay) / kDay))};
  const int year = static_cast<int>(date.year());
  std::string text = year >= 1000 ? absl::StrCat(year) : absl::StrFormat("%04d", year);
  AppendTwoDigits('-', static_cast<unsigned>(date.month()), text);
  AppendTwoDigits('-', static_cast<unsigned>(date.day()), text);
  return text;
}

std::string FormatDateTime(Time time) {
  const Time seconds = TimeOfDay(time);
  std::string text = FormatDate(time);
  AppendTwoDigits('T', seconds / kHour, text);
  AppendTwoDigits(':', seconds / kMinute % 60, text);
  AppendTwoDigits(':', seconds % 60, text);
  return text;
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
