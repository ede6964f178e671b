// Delimited text: finds the delimiter and the first row of data.
#include <algorithm>

#include "absl/strings/ascii.h"
#include "market/reader/formats/formats.h"
#include "market/reader/formats/text_rows.h"
#include "market/reader/layout/column_names.h"
#include "market/reader/layout/tickers.h"
#include "market/reader/number_text.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

constexpr int kFewestDateDigits = 4;
constexpr size_t kLinesSampled = 200;
constexpr size_t kBytesSampled = 16 * kMaxLineBytes;

absl::StatusOr<std::vector<std::string_view>> FirstLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kLinesSampled) {
    const std::string_view ahead = text.substr(0, kMaxLineBytes + 1);
    const std::string_view line = ahead.substr(0, ahead.find_first_of("\r\n"));
    if (line.size() > kMaxLineBytes) return LineTooLong(std::ssize(lines) + 1);
    lines.push_back(line);
    text.remove_prefix(line.size());
    text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
  }
  return lines;
}

// In a table with column names any number may be a time. Without names, it must be unmistakably
// one.
bool HoldsData(const Row& row, bool under_names) {
  int times = 0;
  int values = 0;
  for (const std::string& cell : row) {
    const bool six_digits =
        &cell == row.data() && cell.size() == 6 && std::ranges::all_of(cell, absl::ascii_isdigit);
    const bool time = LooksLikeTime(cell) || (under_names && six_digits);
    times += time ? 1 : 0;
    values += time || LooksLikeNumber(cell) ? 1 : 0;
  }
  return under_names ? values >= 2 || times == 1 : times >= 1 && values >= 2;
}

// Whether `row` is like the row of data under it, but for a date that is mistyped or that a
// spreadsheet wrote as #VALUE!. It is then no title, and must not be passed over as one.
bool IsDamagedData(const Row& row, const Row& data) {
  if (row.size() != data.size()) return false;
  bool priced = false;
  bool damaged = false;
  for (size_t i = 0; i < row.size(); ++i) {
    if (LooksLikeNumber(row[i])) {
      priced = priced || LooksLikeNumber(data[i]);
    } else if (LooksLikeTime(data[i])) {
      damaged = damaged || row[i].starts_with('#') ||
                std::ranges::count_if(row[i], absl::ascii_isdigit) >= kFewestDateDigits;
    }
  }
  return priced && damaged;
}

struct Reading {
  char delimiter = ',';
  std::vector<Row> rows;
  size_t first_data = 0;
  int score = 0;
};

Reading ReadWith(char delimiter, const std::vector<std::string_view>& lines) {
  Reading reading{.delimiter = delimiter, .rows = {}};
  for (const std::string_view line : lines) reading.rows.push_back(SplitLine(line, delimiter));
  const std::vector<Row>& rows = reading.rows;
  auto names = std::ranges::find_if(
      rows, [](const Row& row) { return CountKnownNames(row) >= 2 && !HoldsData(row, false); });
  // Where no cell is plainly a time, the name of the date's column is enough.
  if (names == rows.end() &&
      std::ranges::none_of(rows, [](auto& row) { return HoldsData(row, false); })) {
    names =
        std::ranges::find_if(rows, [](auto& row) { return std::ranges::any_of(row, NamesTime); });
  }
  const bool named = names != rows.end();
  // Dates in a layout of their own pass for neither times nor numbers.
  const bool odd_dates =
      named && std::none_of(names + 1, rows.end(), [](auto& row) { return HoldsData(row, true); });
  const auto holds_data = [&](const Row& row) {
    return row.size() > 1 &&
           (odd_dates ? std::ranges::any_of(row, LooksLikeNumber) : HoldsData(row, named));
  };
  auto first = std::find_if(named ? names + 1 : rows.begin(), rows.end(), holds_data);
  // A row of tickers may be all numbers, such as 7203.
  if (named && first == names + 1 && first != rows.end() && NamesTickers(*first)) {
    first = std::find_if(first + 1, rows.end(), holds_data);
  }
  const auto sound = first;
  while (sound != rows.end() && first != rows.begin() && IsDamagedData(first[-1], *sound)) --first;
  reading.first_data = first - rows.begin();
  reading.score = static_cast<int>(std::count_if(first, rows.end(), holds_data));
  if (named && reading.score > 0) reading.score += kLinesSampled;
  return reading;
}

// The number of cells that most data rows have.
size_t UsualWidth(const Reading& reading) {
  std::map<size_t, int> counts;
  for (size_t i = reading.first_data; i < reading.rows.size(); ++i) {
    if (i == reading.first_data || HoldsData(reading.rows[i], true))
      ++counts[reading.rows[i].size()];
  }
  return std::ranges::max_element(
             counts, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); })
      ->first;
}

}  // namespace

absl::StatusOr<Sheet> SplitText(Decoder& decoder, bool lenient) {
  std::string text;
  ABSL_RETURN_IF_ERROR(decoder.Append(kBytesSampled, text));
  ABSL_ASSIGN_OR_RETURN(const std::vector<std::string_view> lines, FirstLines(text));
  if (lines.empty()) return BadInput("the file is empty");
  Reading best;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    Reading reading = ReadWith(delimiter, lines);
    if (reading.score > best.score) best = std::move(reading);
  }
  if (best.score == 0) {
    return BadInput("none of its first ", lines.size(), " lines holds a date and a number, ",
                    "separated by a comma, a semicolon or a tab");
  }

  const size_t width = UsualWidth(best);
  if (width > kMaxColumns)
    return BadInput("it has more than the limit of ", kMaxColumns, " columns");

  Sheet sheet;
  sheet.columns.resize(width);
  sheet.delimiter = best.delimiter;
  sheet.first_line = static_cast<int>(best.first_data) + 1;
  sheet.head = std::move(best.rows);
  sheet.head.resize(best.first_data);
  ABSL_RETURN_IF_ERROR(
      ReadRows(text.substr(lines[best.first_data].data() - text.data()), decoder, lenient, sheet));
  return sheet;
}

}  // namespace apex
