// Delimited text: finds the delimiter and the first row of data, and lets Arrow split the rest.
#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>

#include <algorithm>

#include "market/reader/column_names.h"
#include "market/reader/number_text.h"
#include "market/reader/sheet_formats.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

constexpr size_t kLinesSampled = 200;

arrow::csv::ParseOptions OptionsFor(char delimiter) {
  arrow::csv::ParseOptions options;
  options.delimiter = delimiter;
  options.ignore_empty_lines = false;  // So that rows keep their line numbers.
  return options;
}

std::string_view AsText(const uint8_t* data, uint32_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

Row SplitLine(std::string_view line, char delimiter) {
  arrow::csv::BlockParser parser(OptionsFor(delimiter), -1, -1, 1);
  uint32_t parsed = 0;
  Cells cells;
  if (!line.empty() && parser.ParseFinal(line, &parsed).ok() && parser.num_rows() == 1) {
    std::ignore = parser.VisitLastRow([&](const uint8_t* data, uint32_t size, bool) {
      cells.Append(AsText(data, size));
      return arrow::Status::OK();
    });
  }
  Row row;
  for (int i = 0; i < cells.size(); ++i) row.emplace_back(cells[i]);
  return row;
}

absl::Status LineTooLong(int64_t line) {
  return BadInput("line ", line, " is longer than the limit of ", kMaxLineBytes >> 10,
                  " KiB, or opens a quote that never closes");
}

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

// Under column names, any number may be a time; elsewhere only an unmistakable one is.
bool HoldsData(const Row& row, bool under_names) {
  int times = 0;
  int values = 0;
  for (const std::string& cell : row) {
    const bool time = LooksLikeTime(cell);
    times += time ? 1 : 0;
    values += time || LooksLikeNumber(cell) ? 1 : 0;
  }
  return under_names ? values >= 2 || times == 1 : times >= 1 && values >= 2;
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
  const auto names = std::ranges::find_if(
      rows, [](const Row& row) { return CountKnownNames(row) >= 2 && !HoldsData(row, false); });
  const bool named = names != rows.end();
  const auto holds_data = [&](const Row& row) { return row.size() > 1 && HoldsData(row, named); };
  auto first = std::find_if(named ? names + 1 : rows.begin(), rows.end(), holds_data);
  // A row of tickers may be all numbers, such as 7203.
  if (named && first == names + 1 && first != rows.end() && NamesTickers(*first)) {
    first = std::find_if(first + 1, rows.end(), holds_data);
  }
  reading.first_data = first - rows.begin();
  reading.score = static_cast<int>(std::count_if(first, rows.end(), holds_data));
  if (named && reading.score > 0) reading.score += kLinesSampled;
  return reading;
}

// Appends a parsed block's rows, putting back in their places the rows that Arrow set aside.
absl::Status AppendBlock(const arrow::csv::BlockParser& parser, const std::map<int, Row>& odd,
                         Sheet& sheet) {
  for (int index = 0; index < parser.num_cols(); ++index) {
    Cells& column = sheet.columns[index];
    auto next = odd.begin();
    const auto append_odd = [&] {
      for (; next != odd.end() && next->first == column.size(); ++next) {
        column.Append(index < std::ssize(next->second) ? next->second[index] : "");
      }
    };
    ABSL_RETURN_IF_ERROR(FromArrow(parser.VisitColumn(index, [&](auto* data, uint32_t size, bool) {
      append_odd();
      column.Append(AsText(data, size));
      return arrow::Status::OK();
    })));
    append_odd();
  }
  const auto width = std::ssize(sheet.columns);
  for (const auto& [row, cells] : odd) {
    if (std::ssize(cells) < width ||
        !std::all_of(cells.begin() + width, cells.end(), [](auto& cell) { return cell.empty(); })) {
      sheet.ragged[row] = static_cast<int>(cells.size());
    }
  }
  return absl::OkStatus();
}

absl::Status AppendRows(std::string_view text, Sheet& sheet) {
  while (!text.empty()) {
    std::map<int, Row> odd;
    arrow::csv::ParseOptions options = OptionsFor(sheet.delimiter);
    options.invalid_row_handler = [&](const arrow::csv::InvalidRow& row) {
      odd[static_cast<int>(row.number) - 1] = SplitLine(row.text, sheet.delimiter);
      return arrow::csv::InvalidRowResult::Skip;
    };
    arrow::csv::BlockParser parser(options, static_cast<int>(sheet.columns.size()),
                                   sheet.rows() + 1);
    std::string_view block = text.substr(0, kMaxLineBytes + 2);
    const bool last = block.size() == text.size();
    if (!last && block.ends_with('\r')) block.remove_suffix(1);  // Its \n would be an empty line.
    uint32_t parsed = 0;
    ABSL_RETURN_IF_ERROR(
        FromArrow(last ? parser.ParseFinal(block, &parsed) : parser.Parse(block, &parsed)));
    if (parsed == 0) return LineTooLong(sheet.first_line + sheet.rows());
    for (const auto& [row, cells] : odd) {
      // An unclosed quote swallows the lines after it, and their bars must not vanish.
      if (std::ranges::any_of(cells,
                              [](auto& cell) { return std::ranges::count(cell, '\n') > 0; })) {
        return BadInput(sheet.Line(row), " opens a quote that it does not close");
      }
    }
    ABSL_RETURN_IF_ERROR(AppendBlock(parser, odd, sheet));
    text.remove_prefix(parsed);
  }
  return absl::OkStatus();
}

// The number of cells that most data rows have.
size_t UsualWidth(const Reading& reading) {
  std::map<size_t, int> counts;
  for (size_t i = reading.first_data; i < reading.rows.size(); ++i) {
    if (HoldsData(reading.rows[i], true)) ++counts[reading.rows[i].size()];
  }
  return std::ranges::max_element(
             counts, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); })
      ->first;
}

}  // namespace

absl::StatusOr<Sheet> SplitText(std::string_view text) {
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

  Sheet sheet;
  sheet.columns.resize(UsualWidth(best));
  sheet.delimiter = best.delimiter;
  sheet.first_line = static_cast<int>(best.first_data) + 1;
  sheet.head = std::move(best.rows);
  sheet.head.resize(best.first_data);
  ABSL_RETURN_IF_ERROR(AppendRows(text.substr(lines[best.first_data].data() - text.data()), sheet));
  return sheet;
}

}  // namespace apex
