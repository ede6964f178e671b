#include "market/reader/time_column.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "market/reader/number_text.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

struct Order {
  std::string_view code;
  std::string_view words;
  int year, month, day;  // Their places among the fields.
};
constexpr std::array<Order, 3> kOrders = {{{"mdy", "month first", 2, 0, 1},
                                           {"dmy", "day first", 2, 1, 0},
                                           {"ymd", "year first", 0, 1, 2}}};

using Stamps = std::vector<std::optional<Stamp>>;

struct Attempt {
  const Order* order;
  std::vector<Time> time;
  int bad_row = -1;  // The first that is no date in this order.
};

// Two-digit years run on from row to row, and the latest is the last such year up to next year.
std::vector<int> FullYears(const Stamps& stamps, const Order& order) {
  std::vector<int> years(stamps.size());
  std::optional<int> previous;
  int latest = std::numeric_limits<int>::min();
  for (size_t row = 0; row < stamps.size(); ++row) {
    const std::optional<Stamp>& stamp = stamps[row];
    if (!stamp) continue;
    int& year = years[row] = stamp->fields[stamp->ordered ? 0 : order.year];
    if (!stamp->short_year) continue;
    year += 100 * static_cast<int>(std::lround((previous.value_or(year) - year) / 100.0));
    previous = year;
    latest = std::max(latest, year);
  }
  if (!previous) return years;
  const auto next_year = absl::ToCivilYear(absl::Now(), absl::UTCTimeZone()).year() + 1;
  const auto centuries = static_cast<int>(FloorTo(next_year - latest, 100));
  for (size_t row = 0; row < stamps.size(); ++row) {
    if (stamps[row].value_or(Stamp{}).short_year) years[row] += centuries;
  }
  return years;
}

Attempt Try(const Stamps& stamps, const Order& order) {
  Attempt attempt{&order, std::vector<Time>(stamps.size(), kNoTime)};
  const std::vector<int> years = FullYears(stamps, order);
  for (int row = 0; row < std::ssize(stamps); ++row) {
    const std::optional<Stamp>& stamp = stamps[row];
    if (!stamp) continue;
    const Order& places = stamp->ordered ? kOrders.back() : order;
    const int day = stamp->fields[places.day];
    const auto date = std::chrono::year(years[row]) / stamp->fields[places.month] / day;
    if (day > 31 || !date.ok() || years[row] < 1000 || years[row] > 9999) {
      attempt.bad_row = row;
      break;
    }
    attempt.time[row] =
        std::chrono::sys_days(date).time_since_epoch().count() * kDay + stamp->clock.seconds;
  }
  return attempt;
}

// How far the dates travel from row to row, in typical steps per step: near 1 for bars in order,
// and far more when days are taken for months.
double Roughness(const std::vector<Time>& times) {
  std::vector<double> steps;
  Time previous = kNoTime;
  for (const Time time : times) {
    if (time == kNoTime) continue;
    const Time day = FloorTo(time, kDay);
    if (previous != kNoTime && day != previous) {
      steps.push_back(std::abs(static_cast<double>(day - previous)));
    }
    previous = day;
  }
  if (steps.empty()) return 1;
  double travel = 0;
  for (const double step : steps) travel += step;
  return travel / static_cast<double>(steps.size()) / std::ranges::min(steps);
}

absl::StatusOr<Attempt> SettleOrder(const Sheet& sheet, const Cells& cells, const Stamps& stamps,
                                    const std::string& format) {
  const auto open =
      std::ranges::find_if(stamps, [](auto& stamp) { return stamp && !stamp->ordered; });
  std::vector<Attempt> valid;
  int last_bad_row = 0;
  for (const Order& order : kOrders) {
    if (open == stamps.end() ? order.code != "ymd" : !format.empty() && format != order.code)
      continue;
    Attempt attempt = Try(stamps, order);
    last_bad_row = std::max(last_bad_row, attempt.bad_row);
    if (attempt.bad_row < 0) valid.push_back(std::move(attempt));
  }
  if (valid.empty()) {
    return BadInput(sheet.Line(last_bad_row), ": \"", cells[last_bad_row],
                    "\" is not a date in the order that the rows before it use",
                    format.empty() ? "" : ", which data.date_format sets");
  }
  if (valid.size() > 1) {
    std::ranges::stable_sort(valid, {}, [](const Attempt& a) { return Roughness(a.time); });
    constexpr double kClearLead = 2;
    if (valid[0].time != valid[1].time &&
        Roughness(valid[1].time) < kClearLead * Roughness(valid[0].time)) {
      const auto row = static_cast<int>(open - stamps.begin());
      return BadInput(sheet.Line(row), ": \"", cells[row], "\" could be ", valid[0].order->words,
                      " or ", valid[1].order->words, ", and no other row settles it; use --set ",
                      "data.date_format=", valid[0].order->code, " or ", valid[1].order->code);
    }
  }
  return std::move(valid.front());
}

// Epoch times, in which each row may have its own unit, or a spreadsheet's day numbers.
TimeColumn ReadNumericTimes(const Cells& cells) {
  std::vector<double> numbers(cells.size());
  double largest = 0;
  for (int row = 0; row < cells.size(); ++row) {
    const std::optional<double> number = ParseNumber(cells[row], Decimal::kPoint);
    numbers[row] = number.value_or(ParseNumber(cells[row], Decimal::kComma).value_or(NAN));
    largest = std::fmax(largest, std::abs(numbers[row]));
  }
  const auto per_second = [](double number) {
    double unit = 1;
    while (std::abs(number) / unit >= 1e10) unit *= 1000;
    return unit;
  };
  const bool reaches_1970 = std::ranges::any_of(
      numbers, [&](double number) { return number / per_second(number) < 1e8; });
  const bool day_numbers = largest < 1e5;
  constexpr double kSpreadsheetEpoch = 25569;  // 1970-01-01.
  TimeColumn column{std::vector<Time>(cells.size(), kNoTime), std::vector<int>(cells.size()),
                    day_numbers ? "spreadsheet day numbers" : "epoch times, in UTC"};
  // Counts of rows, or years, are not times.
  if (largest < (day_numbers ? 1e4 : 1e8)) return column;
  for (int row = 0; row < cells.size(); ++row) {
    const double number = numbers[row];
    if (std::isnan(number)) continue;
    // Around 1970 a number's size does not give its unit away, so the largest speaks for all.
    const double unit = per_second(reaches_1970 ? largest : number);
    column.time[row] = day_numbers ? std::llround((number - kSpreadsheetEpoch) * kDay)
                                   : static_cast<Time>(std::floor(number / unit));
  }
  return column;
}

TimeColumn ReadFormatted(const Cells& cells, const std::string& format) {
  TimeColumn column{std::vector<Time>(cells.size(), kNoTime), std::vector<int>(cells.size()),
                    format};
  for (int row = 0; row < cells.size(); ++row) {
    const std::string text(cells[row]);
    std::tm parts{};
    parts.tm_mday = 1;
    const char* rest = strptime(text.c_str(), format.c_str(), &parts);
    if (rest == nullptr || *rest != '\0') continue;
    const absl::CivilSecond time(1900 + parts.tm_year, 1 + parts.tm_mon, parts.tm_mday,
                                 parts.tm_hour, parts.tm_min, parts.tm_sec);
    if (time.day() != parts.tm_mday) continue;  // The 30th of February.
    column.time[row] = ToTime(time);
    column.utc_offset[row] = static_cast<int>(parts.tm_gmtoff);
  }
  return column;
}

absl::StatusOr<TimeColumn> ReadDates(const Sheet& sheet, const Cells& cells,
                                     const std::string& format) {
  if (format.find('%') != std::string::npos) return ReadFormatted(cells, format);
  if (!format.empty() && std::ranges::count(kOrders, format, &Order::code) == 0) {
    return BadInput("data.date_format must be dmy, mdy, ymd or a strptime format, not ", format);
  }
  Stamps stamps(cells.size());
  std::vector<int> offsets(cells.size());
  int dates = 0;
  int numbers = 0;
  for (int row = 0; row < cells.size(); ++row) {
    stamps[row] = ParseStamp(cells[row]);
    offsets[row] = stamps[row].value_or(Stamp{}).clock.utc_offset;
    dates += stamps[row] ? 1 : 0;
    numbers += !stamps[row] && LooksLikeNumber(cells[row]) ? 1 : 0;
  }
  if (numbers > dates) return ReadNumericTimes(cells);
  ABSL_ASSIGN_OR_RETURN(Attempt settled, SettleOrder(sheet, cells, stamps, format));
  const bool any_open = std::ranges::any_of(stamps, [](auto& s) { return s && !s->ordered; });
  return TimeColumn{std::move(settled.time), std::move(offsets),
                    std::string(any_open ? settled.order->words : "unambiguous dates")};
}

}  // namespace

absl::StatusOr<TimeColumn> ReadTimes(const Sheet& sheet, int column, int clock,
                                     const std::string& format) {
  ABSL_ASSIGN_OR_RETURN(TimeColumn times, ReadDates(sheet, sheet.columns[column], format));
  if (clock < 0) return times;
  const Cells& cells = sheet.columns[clock];
  // Without colons, a spreadsheet drops leading zeros: in a column of HHMMSS, 500 is 00:05:00.
  size_t width = 2;
  for (int row = 0; row < cells.size(); ++row) {
    if (times.time[row] != kNoTime)
      width = std::clamp<size_t>((cells[row].size() + 1) / 2 * 2, width, 6);
  }
  for (int row = 0; row < cells.size(); ++row) {
    if (times.time[row] == kNoTime || cells[row].empty()) continue;
    std::string text(cells[row]);
    if (text.size() < width && text.find_first_not_of("0123456789") == std::string::npos) {
      text.insert(0, width - text.size(), '0');
    }
    const std::optional<Clock> parsed = ParseClock(text);
    if (!parsed) return BadInput(sheet.Line(row), ": \"", cells[row], "\" is not a time of day");
    times.time[row] = FloorTo(times.time[row], kDay) + parsed->seconds;
    times.utc_offset[row] = parsed->utc_offset;
  }
  return times;
}

}  // namespace apex
