#include "evaluation/positions/position_table.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "market/parallel.h"
#include "market/reader/layout/column_contents.h"
#include "market/reader/layout/column_names.h"
#include "market/reader/layout/header.h"
#include "market/reader/number_text.h"
#include "market/reader/time_column.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

int ColumnCalled(const Row& names, std::initializer_list<std::string_view> wanted) {
  for (const std::string_view name : wanted) {
    const auto found =
        std::ranges::find_if(names, [&](auto& each) { return absl::EqualsIgnoreCase(each, name); });
    if (found != names.end()) return static_cast<int>(found - names.begin());
  }
  return -1;
}

// NaN is an empty cell. A position is never in the thousands, so a comma is a decimal mark.
absl::StatusOr<double> PositionAt(const Sheet& sheet, int column, int row) {
  const Cells& cells = sheet.columns[column];
  if (const TypedValues* typed = cells.typed();
      typed != nullptr && !std::isinf(typed->numbers[row])) {
    return typed->numbers[row];
  }
  std::string_view cell = cells[row];
  if (absl::EqualsIgnoreCase(cell, "true")) return 1;
  if (absl::EqualsIgnoreCase(cell, "false")) return 0;
  const double unit = absl::ConsumeSuffix(&cell, "%") ? 0.01 : 1;
  const Decimal mark = absl::StrContains(cell, ',') ? Decimal::kComma : Decimal::kPoint;
  if (const std::optional<double> value = ParseNumber(Trimmed(cell), mark)) return *value * unit;
  if (IsMissing(cell)) return NAN;
  return BadInput(sheet.Line(row), ": the position \"", cells[row].substr(0, 60),
                  "\" is not a number");
}

// data.date_format is about the prices, so it only settles what this file leaves open.
absl::StatusOr<TimeColumn> ReadOwnTimes(const Sheet& sheet, int column, int clock,
                                        const Settings& settings) {
  Settings own;
  if (absl::StatusOr<TimeColumn> times = ReadTimes(sheet, column, clock, own); times.ok())
    return times;
  own.data_date_format = settings.data_date_format;
  return ReadTimes(sheet, column, clock, own);
}

class TableReader {
 public:
  explicit TableReader(const Sheet& sheet) : sheet_(sheet), names_(ColumnNames(sheet)) {}

  absl::StatusOr<PositionTable> Read(const Settings& settings) {
    ABSL_RETURN_IF_ERROR(FindTimes(settings));
    const int held = ColumnCalled(names_, {"position"});
    const int target = ColumnCalled(names_, {"target"});
    table_.is_a_record = held >= 0 && target >= 0 && ColumnCalled(names_, {"equity"}) >= 0;
    const int symbol = ColumnCalled(names_, {"symbol", "ticker", "asset", "instrument"});
    int values = table_.is_a_record ? target
                                    : ColumnCalled(names_, {"position", "weight", "positions",
                                                            "weights", "target", "signal"});

    std::vector<int> others;
    for (int column = 0; column < std::ssize(names_); ++column) {
      const bool is_time = time_columns_.begin <= column && column < time_columns_.end;
      if (!is_time && column != symbol && !NumbersTheRows(column)) others.push_back(column);
    }
    if (others.empty() && values < 0) return BadInput("no positions follow the times");
    if (symbol >= 0 && values < 0) {
      if (others.size() > 1)
        return BadInput("there is a column of symbols, but none is called position");
      values = others.front();
    }
    ABSL_RETURN_IF_ERROR(values >= 0 ? ReadLong(symbol, values, held) : ReadWide(others));
    return std::move(table_);
  }

 private:
  // Whether it is an index that pandas or R wrote beside the times.
  bool NumbersTheRows(int column) const {
    const std::string& name = names_[column];
    return name.starts_with("__index_level_") ||
           (column < time_columns_.begin &&
            (name == PlaceName(column) || name.starts_with("Unnamed: ")));
  }

  absl::Status FindTimes(const Settings& settings) {
    auto named = std::ranges::find_if(names_, NamesTime) - names_.begin();
    if (named == std::ssize(names_)) {
      named = std::ranges::find_if(sheet_.columns,
                                   [](auto& cells) { return LooksLikeTime(cells[0]); }) -
              sheet_.columns.begin();
    }
    if (named == std::ssize(names_)) return BadInput("no column holds times");
    const auto column = static_cast<int>(named);
    const bool has_clock =
        column + 1 < std::ssize(names_) && HoldsClocks(sheet_.columns[column + 1], false);
    time_columns_ = {column, column + (has_clock ? 2 : 1)};
    ABSL_ASSIGN_OR_RETURN(TimeColumn times,
                          ReadOwnTimes(sheet_, column, has_clock ? column + 1 : -1, settings));
    table_.times = std::move(times.time);
    table_.first_line = sheet_.first_line;
    return absl::OkStatus();
  }

  absl::Status Add(int column, int row, PositionTable::Column& to) const {
    ABSL_ASSIGN_OR_RETURN(const double position, PositionAt(sheet_, column, row));
    if (std::isnan(position)) return absl::OkStatus();
    if (table_.times[row] == kNoTime)
      return BadInput(sheet_.Line(row), " has a position but no time");
    to.entries.push_back({row, position + 0.0});  // The sum turns -0 into 0.
    return absl::OkStatus();
  }

  absl::Status ReadLong(int symbols, int values, int held) {
    absl::flat_hash_map<std::string, size_t> places;
    std::string_view symbol;
    size_t place = 0;
    for (int row = 0; row < sheet_.rows(); ++row) {
      // A symbol that is written once stands for the rows below it.
      const std::string_view cell =
          symbols < 0 ? "" : absl::StripPrefix(sheet_.columns[symbols][row], "'");
      if (table_.columns.empty() || (!cell.empty() && cell != symbol)) {
        symbol = cell;
        place = places.try_emplace(symbol, table_.columns.size()).first->second;
      }
      if (place == table_.columns.size()) {
        table_.columns.push_back({std::string(symbol), {}});
        if (table_.is_a_record)
          table_.first_held.push_back(PositionAt(sheet_, held, row).value_or(0));
      }
      ABSL_RETURN_IF_ERROR(Add(values, row, table_.columns[place]));
    }
    return absl::OkStatus();
  }

  absl::Status ReadWide(const std::vector<int>& columns) {
    table_.columns.resize(columns.size());
    std::vector<absl::Status> statuses(columns.size());
    ForEachTask(static_cast<int>(columns.size()), columns.size() * sheet_.rows() > kRowsPerTask,
                [&](int i) {
                  table_.columns[i].symbol = names_[columns[i]];
                  table_.columns[i].entries.reserve(sheet_.rows());
                  for (int row = 0; row < sheet_.rows() && statuses[i].ok(); ++row)
                    statuses[i] = Add(columns[i], row, table_.columns[i]);
                });
    for (const absl::Status& status : statuses) ABSL_RETURN_IF_ERROR(status);
    // A comma at the end of each line makes a column that has neither a name nor a number.
    std::erase_if(table_.columns, [](auto& column) {
      return column.entries.empty() && column.symbol.starts_with("column ");
    });
    return absl::OkStatus();
  }

  const Sheet& sheet_;
  Row names_;
  Span time_columns_;
  PositionTable table_;
};

}  // namespace

absl::StatusOr<PositionTable> ReadPositionTable(const std::filesystem::path& path,
                                                const Settings& settings) {
  Settings own;  // The other data settings are about the prices.
  own.data_encoding = settings.data_encoding;
  ABSL_ASSIGN_OR_RETURN(const Sheet sheet, ReadSheet(path, own));
  for (const auto& [row, cells] : sheet.ragged) {
    if (std::cmp_greater(cells, sheet.columns.size())) {
      return BadInput(path.string(), ": ", sheet.Line(row), " has more cells than the other rows");
    }
  }
  return Within(path.string(), TableReader(sheet).Read(settings));
}

}  // namespace apex
