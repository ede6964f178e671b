#include "market/reader/time_text.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "common/settings/choices.h"

namespace apex {
namespace {

constexpr auto kMonths = Names("january", "february", "march", "april", "may", "june", "july",
                               "august", "september", "october", "november", "december");
constexpr auto kGermanMonths = Names("januar", "februar", "märz", "april", "mai", "juni", "juli",
                                     "august", "september", "oktober", "november", "dezember");
constexpr auto kWeekdays =
    Names("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday");

// The number, from 1, of the name that `word` abbreviates; otherwise 0.
int Abbreviates(std::string_view word, const auto& names) {
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return absl::StartsWithIgnoreCase(name, word); });
  return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

// 0xc2 starts a no-break space.
bool IsLetter(char c) { return absl::ascii_isalpha(c) || (!absl::ascii_isascii(c) && c != '\xc2'); }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }

std::string_view Take(std::string_view& text, auto belongs) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(run.size());
  return run;
}

void SkipBlanks(std::string_view& text) {
  while (absl::ConsumePrefix(&text, " ") || absl::ConsumePrefix(&text, "\u202f") ||
         absl::ConsumePrefix(&text, "\u00a0")) {
  }
}

// At most eight digits.
int Value(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

// Hours, minutes and seconds from 9, 9:30, 9:30:15, 930, 0930 or 093015.
std::optional<std::array<int, 3>> TakeClockFields(std::string_view& text) {
  const std::string_view digits = Take(text, IsDigit);
  if (digits.empty() || digits.size() > 6) return std::nullopt;
  const int value = Value(digits);
  if (digits.size() > 4) return std::array{value / 10000, value / 100 % 100, value % 100};
  if (digits.size() > 2) return std::array{value / 100, value % 100, 0};
  std::array fields{value, 0, 0};
  for (int i = 1; i < 3 && absl::ConsumePrefix(&text, ":"); ++i) {
    const std::string_view part = Take(text, IsDigit);
    if (part.empty() || part.size() > 2) return std::nullopt;
    fields[i] = Value(part);
  }
  return fields;
}

int Seconds(const std::array<int, 3>& fields) {
  return fields[0] * 3600 + fields[1] * 60 + fields[2];
}

// Z, UTC, +01:00, GMT-0500. A name such as EST or US/Eastern is the file's own clock, and is passed
// over.
std::optional<int> ParseZone(std::string_view text) {
  SkipBlanks(text);
  const auto of_place = [](char c) { return absl::ascii_isalpha(c) || c == '/' || c == '_'; };
  if (absl::StrContains(text, '/') && std::ranges::all_of(text, of_place)) return 0;
  const std::string_view name = Take(text, absl::ascii_isupper);
  // Any other single letter is a slip, as in 10:3O, or changes the hour, as in 4:00P.
  if (name.size() > 4 || (name.size() == 1 && name != "Z")) return std::nullopt;
  if (text.empty()) return 0;
  const bool west = absl::ConsumePrefix(&text, "-");
  if (!west && !absl::ConsumePrefix(&text, "+")) return std::nullopt;
  const auto fields = TakeClockFields(text);
  if (!fields || !text.empty() || (*fields)[0] > 14) return std::nullopt;
  return west ? -Seconds(*fields) : Seconds(*fields);
}

// As in 2020/01/31(金).
void SkipWeekday(std::string_view& text) {
  std::string_view rest = absl::StripPrefix(text, " ");
  if (!absl::ConsumePrefix(&rest, "(")) return;
  if (!Take(rest, IsLetter).empty() && absl::ConsumePrefix(&rest, ")")) text = rest;
}

struct Field {
  int value = 0;
  size_t digits = 0;  // 0 for a month's name.
};

// Up to three numbers or month names. It stops before a time of day.
int TakeDateFields(std::string_view& text, std::array<Field, 3>& fields) {
  int count = 0;
  while (count < 3 && !text.empty()) {
    if (IsDigit(text.front())) {
      const std::string_view digits = Take(text, IsDigit);
      if (digits.size() > 4 || digits.size() == 3 || text.starts_with(':')) return 0;
      fields[count++] = {Value(digits), digits.size()};
    } else if (IsLetter(text.front())) {
      const std::string_view word = Take(text, IsLetter);
      const int month = std::max(
          {Abbreviates(word, kMonths), Abbreviates(word, kGermanMonths), word == "Mrz" ? 3 : 0});
      constexpr auto kSuffixes = Names("年", "月", "st", "nd", "rd", "th");
      if (month > 0) {
        fields[count++] = {month, 0};
      } else if (Abbreviates(word, kWeekdays) == 0 && std::ranges::count(kSuffixes, word) == 0) {
        return 0;
      }
    } else if (absl::StrContains("-/., ", text.front()) && (count > 0 || text.front() != '-')) {
      text.remove_prefix(1);
    } else if (!absl::ConsumePrefix(&text, "\u00a0")) {
      return 0;
    }
  }
  absl::ConsumePrefix(&text, "日");
  return count;
}

std::optional<Stamp> TakeDate(std::string_view& text) {
  const auto ordered = [](Field year, Field month, Field day) -> std::optional<Stamp> {
    if (year.digits < 2 || day.digits == 0 || month.value < 1 || month.value > 12 ||
        day.value < 1 || day.value > 31) {
      return std::nullopt;
    }
    return Stamp{{year.value, month.value, day.value}, true, year.digits == 2, {}};
  };
  std::string_view rest = text;
  if (const size_t length = Take(rest, IsDigit).size();
      length == 8 || length == 10 || length == 12 || length == 14) {
    const int date = Value(text.substr(0, 8));
    text.remove_prefix(8);
    // Ten digits that start lower are today's epoch times.
    if (date < (length == 10 ? 1900'00'00 : 1700'00'00) || date > 2200'00'00) return std::nullopt;
    return ordered({date / 10000, 4}, {date / 100 % 100, 2}, {date % 100, 2});
  }

  const bool has_point = absl::StrContains(text.substr(0, 5), '.');
  const bool slashed = text.substr(0, 3).find_first_of("/-") != std::string_view::npos;
  std::array<Field, 3> fields;
  const int count = TakeDateFields(text, fields);
  const auto [first, second, third] = fields;
  if (count == 2) {  // 2020-01, Jan 2020 or 01/2020, but not the price 2020.01.
    if (first.digits <= 2 && second.digits == 4 && (first.digits == 0 || slashed))
      return ordered(second, first, {1, 1});
    if (first.digits == 4 && !has_point) return ordered(first, second, {1, 1});
  }
  if (count < 3 || second.digits == 4 || third.digits == 0) return std::nullopt;
  if (first.digits == 4) return ordered(first, second, third);
  if (first.digits == 0) return ordered(third, first, second);
  if (second.digits == 0) return ordered(third, second, first);
  if (second.value < 1 || second.value > 31) return std::nullopt;
  return Stamp{{first.value, second.value, third.value}, false, third.digits < 4, {}};
}

}  // namespace

std::optional<Clock> ParseClock(std::string_view cell) {
  // A spreadsheet holds a time as a fraction of the day.
  if (double share = 0; cell.starts_with("0.") && absl::SimpleAtod(cell, &share) && share < 1) {
    return Clock{static_cast<int>(std::lround(share * kDay)), 0};
  }
  const size_t length = cell.size();
  auto fields = TakeClockFields(cell);
  if (!fields) return std::nullopt;
  // Parts of a second are dropped, but the 30 of 9.30 is not one.
  const bool has_seconds = length - cell.size() > 4;
  if (absl::ConsumePrefix(&cell, "."))
    Take(cell, [&](char c) { return has_seconds ? IsDigit(c) : c == '0'; });
  int& hour = (*fields)[0];
  if (!cell.empty()) {
    std::string_view rest = cell;
    SkipBlanks(rest);
    absl::ConsumePrefix(&rest, "-");
    const bool afternoon = absl::StartsWithIgnoreCase(rest, "pm");
    if (afternoon || absl::StartsWithIgnoreCase(rest, "am")) {
      if (hour > 12) return std::nullopt;
      hour = hour % 12 + (afternoon ? 12 : 0);
      cell = rest.substr(2);
    }
  }
  const std::optional<int> offset = ParseZone(cell);
  if (!offset || (*fields)[1] > 59 || (*fields)[2] > 59 || Seconds(*fields) > kDay) {
    return std::nullopt;
  }
  return Clock{Seconds(*fields), *offset};
}

std::optional<Stamp> ParseStamp(std::string_view cell) {
  absl::ConsumePrefix(&cell, "'");  // A spreadsheet's mark for text.
  std::optional<Stamp> stamp = TakeDate(cell);
  if (!stamp || cell.empty() || cell == ".0") return stamp;  // 20200131.0 went through a float.
  SkipWeekday(cell);
  Take(cell, [](char c) { return c == 'T' || c == ' ' || c == ',' || c == '_'; });
  SkipBlanks(cell);
  if (cell.empty() || !IsDigit(cell.front())) return ParseZone(cell) ? stamp : std::nullopt;
  const std::optional<Clock> clock = ParseClock(cell);
  if (!clock) return std::nullopt;
  stamp->clock = *clock;
  return stamp;
}

bool LooksLikeTime(std::string_view cell) {
  std::string_view rest = absl::StripSuffix(absl::StripPrefix(cell, "-"), ".0");
  const size_t digits = Take(rest, IsDigit).size();
  return (rest.empty() && digits >= 9 && digits <= 19) || ParseStamp(cell);
}

}  // namespace apex
