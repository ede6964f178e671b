#include "market/reader/time_column.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <functional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "market/parallel.h"
#include "market/reader/layout/column_contents.h"
#include "market/reader/number_text.h"
#include "market/reader/time_text.h"
#include "market/reader/zeros.h"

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

// A date, which holds from its row to the next one's. Minute bars have few.
struct DateRun {
  int row;
  Stamp stamp;
};
using Dates = std::vector<DateRun>;

struct Attempt {
  const Order* order;
  std::vector<Time> days;  // One for each run; kNoTime where it is no date in this order.
  int bad_row = -1;        // The first such.
  int bad_runs = 0;
};

TimeColumn NoTimes(int rows, std::string format) {
  TimeColumn column{Zeros<Time>(rows), Zeros<int>(rows), std::move(format)};
  std::ranges::fill(column.time, kNoTime);
  return column;
}

// Two-digit years run on from row to row, and the latest is the last such year up to next year.
std::vector<int64_t> FullYears(const Dates& dates, const Order& order) {
  std::vector<int64_t> years;
  std::optional<int64_t> previous;
  int64_t latest = std::numeric_limits<int64_t>::min();
  for (const auto& [row, stamp] : dates) {
    int64_t& year = years.emplace_back(stamp.fields[stamp.ordered ? 0 : order.year]);
    if (!stamp.short_year) continue;
    year += 100 * std::lround(static_cast<double>(previous.value_or(year) - year) / 100);
    previous = year;
    latest = std::max(latest, year);
  }
  if (!previous) return years;
  const auto next_year = absl::ToCivilYear(absl::Now(), absl::UTCTimeZone()).year() + 1;
  for (size_t i = 0; i < dates.size(); ++i) {
    if (dates[i].stamp.short_year) years[i] += FloorTo(next_year - latest, 100);
  }
  return years;
}

Attempt Try(const Dates& dates, const Order& order) {
  Attempt attempt{&order, {}};
  const std::vector<int64_t> years = FullYears(dates, order);
  for (size_t i = 0; i < dates.size(); ++i) {
    const auto& [row, stamp] = dates[i];
    const Order& places = stamp.ordered ? kOrders.back() : order;
    const int day = stamp.fields[places.day];
    const auto date =
        std::chrono::year(static_cast<int>(years[i])) / stamp.fields[places.month] / day;
    if (day > 31 || !date.ok() || years[i] < 1000 || years[i] > 9999) {
      if (attempt.bad_runs++ == 0) attempt.bad_row = row;
      attempt.days.push_back(kNoTime);
      continue;
    }
    attempt.days.push_back(std::chrono::sys_days(date).time_since_epoch().count() * kDay);
  }
  return attempt;
}

// How far the dates travel from row to row, in typical steps per step: near 1 for bars in order,
// and far more when days are taken for months.
double Roughness(const std::vector<Time>& days) {
  std::vector<double> steps;
  for (size_t i = 1; i < days.size(); ++i) {
    if (days[i] != days[i - 1] && std::min(days[i], days[i - 1]) != kNoTime)
      steps.push_back(std::abs(static_cast<double>(days[i] - days[i - 1])));
  }
  if (steps.empty()) return 1;
  double travel = 0;
  for (const double step : steps) travel += step;
  return travel / static_cast<double>(steps.size()) / std::ranges::min(steps);
}

// Whether the dates are many and none is at a weekend, which a wrong order hardly gives.
bool AreWorkdays(const std::vector<Time>& days) {
  constexpr size_t kFewestDays = 15;
  const std::set<Time> distinct(days.begin(), days.end());
  return distinct.size() >= kFewestDays && std::ranges::none_of(distinct, [](Time day) {
           return day != kNoTime && Weekday(day) >= kSaturday;
         });
}

absl::StatusOr<Attempt> SettleOrder(const Sheet& sheet, const Cells& cells, const Dates& dates,
                                    const Settings& settings) {
  const std::string& format = settings.data_date_format;
  const auto open = std::ranges::find_if(dates, [](auto& date) { return !date.stamp.ordered; });
  std::vector<Attempt> valid;
  for (const Order& order : kOrders) {
    if (open == dates.end() ? order.code != "ymd" : !format.empty() && format != order.code)
      continue;
    valid.push_back(Try(dates, order));
  }
  const int fewest_bad = std::ranges::min_element(valid, {}, &Attempt::bad_runs)->bad_runs;
  if (fewest_bad > 0 && !Accepts(settings, Damage::kBadRows)) {
    const int row = std::ranges::max_element(valid, {}, &Attempt::bad_row)->bad_row;
    return BadInput(sheet.Line(row), ": \"", cells[row],
                    "\" is not a date in the order that the rows before it use",
                    format.empty() ? "" : ", which data.date_format sets", kOrDropIt);
  }
  std::erase_if(valid, [&](const Attempt& attempt) { return attempt.bad_runs > fewest_bad; });
  const auto on_workdays = [](const Attempt& attempt) { return AreWorkdays(attempt.days); };
  if (valid.size() > 1 && std::ranges::any_of(valid, on_workdays)) {
    std::erase_if(valid, std::not_fn(on_workdays));
  }
  if (valid.size() > 1) {
    std::ranges::stable_sort(valid, {}, [](const Attempt& a) { return Roughness(a.days); });
    constexpr double kClearLead = 2;
    if (valid[0].days != valid[1].days &&
        Roughness(valid[1].days) < kClearLead * Roughness(valid[0].days)) {
      const int row = open->row;
      return BadInput(sheet.Line(row), ": \"", cells[row], "\" could be ", valid[0].order->words,
                      " or ", valid[1].order->words, ", and no other row settles it; use --set ",
                      "data.date_format=", valid[0].order->code, " or ", valid[1].order->code);
    }
  }
  return std::move(valid.front());
}

// Epoch times, in which each row may have its own unit, or a spreadsheet's day numbers.
TimeColumn ReadNumericTimes(const Cells& cells, TimeColumn column) {
  std::vector<double> numbers = Zeros<double>(cells.size());
  const double largest = std::ranges::max(MapSpans(cells.size(), [&](Span rows) {
    double size = 0;
    for (int row = rows.begin; row < rows.end; ++row) {
      numbers[row] = ParseUnderEitherMark(cells[row]).value_or(NAN);
      size = std::max(size, std::abs(numbers[row]));
    }
    return size;
  }));
  const auto per_second = [](double number) {
    double unit = 1;
    while (std::abs(number) >= 1e10 * unit) unit *= 1000;
    return unit;
  };
  const bool reaches_1970 = std::ranges::any_of(
      numbers, [&](double number) { return number < 1e8 * per_second(number); });
  const bool day_numbers = largest < 1e5;
  constexpr double kSpreadsheetEpoch = 25569;  // 1970-01-01.
  column.format = day_numbers ? "spreadsheet day numbers" : "epoch times, in UTC";
  std::ranges::fill(column.time, kNoTime);
  std::ranges::fill(column.utc_offset, 0);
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
  TimeColumn column = NoTimes(cells.size(), format);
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

// What some rows hold, besides their times of day.
struct Scan {
  Dates dates;
  int lead = 0;  // Of dates over numbers.
};

Scan ScanRows(const Cells& cells, Span rows, TimeColumn& clocks) {
  Scan scan;
  for (int row = rows.begin; row < rows.end; ++row) {
    std::optional<Stamp> stamp = ParseStamp(cells[row]);
    if (!stamp) {
      scan.lead -= LooksLikeNumber(cells[row]) ? 1 : 0;
      continue;
    }
    ++scan.lead;
    const Clock clock = std::exchange(stamp->clock, {});
    clocks.time[row] = clock.seconds;
    clocks.utc_offset[row] = clock.utc_offset;
    if (scan.dates.empty() || scan.dates.back().stamp != stamp) scan.dates.push_back({row, *stamp});
  }
  return scan;
}

// Numbers of six digits, as YYYYMM if they all can be, and otherwise as two digits for each of a
// day, a month and a year. There are none unless most cells are such numbers.
Dates SixDigitDates(const Cells& cells) {
  const auto number_at = [&](std::string_view cell) {
    const double number = ParseUnderEitherMark(cell).value_or(0);
    return number >= 101 && number < 1e6 && number == std::floor(number) ? static_cast<int>(number)
                                                                         : 0;
  };
  Dates dates;
  if (!Mostly(cells, [&](auto cell) { return number_at(cell) > 0; })) return dates;
  bool six = false;  // Without one that has all six digits, they are a spreadsheet's day numbers.
  bool months = true;
  for (int row = 0; row < cells.size(); ++row) {
    const int number = number_at(cells[row]);
    if (number == 0) continue;
    six |= number >= 100'000 || cells[row].starts_with('0');
    months &= number >= 1800'00 && number < 2100'00 && number % 100 >= 1 && number % 100 <= 12;
    dates.push_back({row, {{number / 10000, number / 100 % 100, number % 100}, false, true, {}}});
  }
  for (auto& [row, stamp] : dates) {
    const auto [century, year, month] = stamp.fields;
    if (months) stamp = {{100 * century + year, month, 1}, true, false, {}};
  }
  return six ? dates : Dates();
}

TimeColumn ReadInstants(const TypedValues& instants) {
  TimeColumn column{Zeros<Time>(instants.numbers.size()), instants.utc_offsets, "stored as times"};
  std::ranges::transform(instants.numbers, column.time.begin(), [](double time) {
    return std::isnan(time) ? kNoTime : static_cast<Time>(time);
  });
  return column;
}

absl::StatusOr<TimeColumn> ReadDates(const Sheet& sheet, const Cells& cells,
                                     const Settings& settings) {
  if (cells.typed() != nullptr && !cells.typed()->utc_offsets.empty()) {
    return ReadInstants(*cells.typed());
  }
  const std::string& format = settings.data_date_format;
  if (format.find('%') != std::string::npos) return ReadFormatted(cells, format);
  if (!format.empty() && std::ranges::count(kOrders, format, &Order::code) == 0) {
    return BadInput("data.date_format must be dmy, mdy, ymd or a strptime format, not ", format);
  }
  TimeColumn column = NoTimes(cells.size(), "unambiguous dates");
  Dates dates;
  int lead = 0;
  for (const Scan& scan :
       MapSpans(cells.size(), [&](Span rows) { return ScanRows(cells, rows, column); })) {
    dates.insert(dates.end(), scan.dates.begin(), scan.dates.end());
    lead += scan.lead;
  }
  if (lead < 0) {
    dates = SixDigitDates(cells);
    if (dates.empty()) return ReadNumericTimes(cells, std::move(column));
    std::ranges::fill(column.time, kNoTime);
    for (const DateRun& date : dates) column.time[date.row] = 0;
  }
  ABSL_ASSIGN_OR_RETURN(const Attempt settled, SettleOrder(sheet, cells, dates, settings));
  for (size_t i = 0; i < dates.size(); ++i) {
    if (!dates[i].stamp.ordered) column.format = settled.order->words;
    const int end = i + 1 < dates.size() ? dates[i + 1].row : cells.size();
    for (int row = dates[i].row; row < end; ++row) {
      Time& time = column.time[row];
      time = std::min(time, settled.days[i]) == kNoTime ? kNoTime : time + settled.days[i];
    }
  }
  return column;
}

}  // namespace

absl::StatusOr<TimeColumn> ReadTimes(const Sheet& sheet, int column, int clock,
                                     const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(TimeColumn times, ReadDates(sheet, sheet.columns[column], settings));
  if (clock < 0) return times;
  const Cells& cells = sheet.columns[clock];
  // Without colons, a spreadsheet drops leading zeros: in a column of HHMMSS, 500 is 00:05:00.
  size_t width = 2;
  for (int row = 0; row < cells.size() && width < 6; ++row) {
    if (times.time[row] != kNoTime)
      width = std::clamp<size_t>((cells[row].size() + 1) / 2 * 2, width, 6);
  }
  const auto add_clocks = [&](Span rows) -> absl::Status {
    for (int row = rows.begin; row < rows.end; ++row) {
      std::string_view cell = cells[row];
      if (times.time[row] == kNoTime || cell.empty()) continue;
      std::string padded;
      if (cell.size() < width && std::ranges::all_of(cell, absl::ascii_isdigit)) {
        cell = padded.append(width - cell.size(), '0').append(cell);
      }
      const std::optional<Clock> parsed = ParseClock(cell);
      if (!parsed && !Accepts(settings, Damage::kBadRows)) {
        return BadInput(sheet.Line(row), ": \"", cells[row], "\" is not a time of day", kOrDropIt);
      }
      if (!parsed) {
        times.time[row] = kNoTime;
        continue;
      }
      times.time[row] = FloorTo(times.time[row], kDay) + parsed->seconds;
      times.utc_offset[row] = parsed->utc_offset;
    }
    return absl::OkStatus();
  };
  for (const absl::Status& status : MapSpans(cells.size(), add_clocks))
    ABSL_RETURN_IF_ERROR(status);
  return times;
}

}  // namespace apex
