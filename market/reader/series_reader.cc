#include "market/reader/series_reader.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "market/parallel.h"
#include "market/reader/number_text.h"
#include "market/reader/repeats.h"
#include "market/reader/zeros.h"

namespace apex {
namespace {

// Stands for a cell that is neither a number nor missing, until its row is known to matter.
constexpr double kUnreadable = INFINITY;

double ReadPrice(std::string_view cell, Decimal decimal) {
  if (const std::optional<double> price = ParseNumber(cell, decimal)) return *price;
  return IsMissing(cell) ? 0 : kUnreadable;
}

// An adjustment that overflowed is as meaningless as one that went below zero.
double ReadAdjusted(std::string_view cell, Decimal decimal) {
  return absl::EqualsIgnoreCase(absl::StripPrefix(cell, "-"), "inf") ? -1
                                                                     : ReadPrice(cell, decimal);
}

double ReadAmount(std::string_view cell, Decimal decimal) {
  return ParseNumber(cell, decimal).value_or(0);
}

// 2, 2:1 or 2/1
double ReadRatio(std::string_view cell, Decimal decimal) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(cell, absl::ByAnyChar(":/"));
  const double ratio = ReadAmount(Trimmed(parts.first), decimal) /
                       ParseNumber(Trimmed(parts.second), decimal).value_or(1);
  return std::isfinite(ratio) ? ratio : 0;
}

// CRSP writes a letter, or a number such as -66, where it has none.
double ReadReturn(std::string_view cell, Decimal) {
  return ParseUnderEitherMark(cell).value_or(NAN);
}

double ReadUserValue(std::string_view cell, Decimal decimal) {
  if (const std::optional<double> value = ParseNumber(cell, decimal)) return *value;
  // pandas writes inf after a division by zero.
  if (IsMissing(cell) || cell == "inf" || cell == "-inf") return NAN;
  if (absl::EqualsIgnoreCase(cell, "true")) return 1;
  if (absl::EqualsIgnoreCase(cell, "false")) return 0;
  if (!absl::ConsumeSuffix(&cell, "%")) return kUnreadable;
  return ParseNumber(cell, decimal).value_or(kUnreadable) / 100;
}

// Parses every column first, and then closes the gaps that dropped rows leave.
class SeriesReader : private SeriesSource {
 public:
  SeriesReader(const SeriesSource& source, std::vector<int> rows)
      : SeriesSource(source), rows_(std::move(rows)) {
    const auto add = [&](ColumnRole role, auto read, std::vector<double>& values) {
      columns_.push_back({NameOf(role), layout[role], read, &values});
    };
    add(ColumnRole::kClose, ReadPrice, bars_.close);
    add(ColumnRole::kOpen, ReadPrice, bars_.open);
    add(ColumnRole::kHigh, ReadPrice, bars_.high);
    add(ColumnRole::kLow, ReadPrice, bars_.low);
    add(ColumnRole::kVolume, ReadAmount, bars_.volume);
    if (layout[ColumnRole::kAdjusted] >= 0)
      add(ColumnRole::kAdjusted, ReadAdjusted, series_.adjusted);
    if (layout[ColumnRole::kReturn] >= 0) add(ColumnRole::kReturn, ReadReturn, series_.returns);
    if (layout[ColumnRole::kSplit] >= 0) add(ColumnRole::kSplit, ReadRatio, series_.split.values);
    if (layout[ColumnRole::kDividend] >= 0)
      add(ColumnRole::kDividend, ReadAmount, series_.dividend.values);
    if (layout[ColumnRole::kFactor] >= 0)
      add(ColumnRole::kFactor, ReadAmount, series_.factor.values);
    series_.split.convention = series_.dividend.convention =
        ConventionOf(layout.name(ColumnRole::kSplit));
    series_.factor.convention = ConventionOf(layout.name(ColumnRole::kFactor));

    const std::vector<ExtraColumn> extra = ExtraColumns(settings);
    bars_.user_columns.resize(layout.user_columns.size());
    for (size_t i = 0; i < layout.user_columns.size(); ++i) {
      UserColumn& column = bars_.user_columns[i];
      column.name = extra[i].name;
      columns_.push_back({column.name, layout.user_columns[i], ReadUserValue, &column.values});
    }
  }

  absl::StatusOr<RawSeries> Read(DroppedRows& dropped) {
    Repeats repeats(*this, rows_);
    ParseColumns();
    if (IsCrspPrice(layout.name(ColumnRole::kClose))) TakeMidpoints();
    KeepATotalLoss();

    std::vector<int> unwanted;
    int kept = -1;
    for (int i = 0; i < std::ssize(rows_); ++i) {
      const bool priced = bars_.close[i] != 0;
      absl::Status cells = priced ? CheckCells(i) : absl::OkStatus();
      if (!cells.ok() && !Accepts(settings, Damage::kBadRows)) return cells;
      if (!cells.ok()) bars_.Note("unreadable rows dropped", bars_.time[i]);
      if (!priced || !cells.ok()) {
        ++dropped.without_price;
        unwanted.push_back(i);
      } else if (kept >= 0 && repeats.AreOneBar(rows_[kept], rows_[i])) {
        ++dropped.repeated;
        const bool conflict = bars_.close[i] != bars_.close[kept];
        if (conflict) repeats.AddConflict(rows_[kept], rows_[i]);
        const bool replaces = conflict && settings.data_duplicates == Duplicates::kLast;
        unwanted.push_back(replaces ? std::exchange(kept, i) : i);
      } else {
        kept = i;
      }
    }
    if (settings.data_duplicates == Duplicates::kRefuse) bars_.faults = repeats.Faults();
    for (int& row : rows_) row += sheet.first_line;
    series_.lines = std::move(rows_);
    std::ranges::sort(unwanted);
    series_.Erase(unwanted);
    return std::move(series_);
  }

 private:
  struct Column {
    std::string_view name;
    int place;  // In the sheet; -1 is absent.
    double (*read)(std::string_view, Decimal);
    std::vector<double>* values;
  };

  void Parse(const Column& column) const {
    *column.values = Zeros<double>(rows_.size());
    if (column.place < 0) return;
    const Cells& cells = sheet.columns[column.place];
    const TypedValues* typed = cells.typed();
    const double* numbers =
        typed != nullptr && typed->utc_offsets.empty() ? typed->numbers.data() : nullptr;
    const double missing = column.read("", decimal);
    std::ranges::transform(rows_, column.values->begin(), [&](int row) {
      if (numbers == nullptr || std::isinf(numbers[row])) return column.read(cells[row], decimal);
      return std::isnan(numbers[row]) ? missing : numbers[row];
    });
  }

  void ParseColumns() {
    const auto count = static_cast<int>(columns_.size());
    ForEachTask(count + 1, rows_.size() > kRowsPerTask, [&](int task) {
      if (task < count) {
        Parse(columns_[task]);
        return;
      }
      bars_.time = Zeros<Time>(rows_.size());
      std::ranges::transform(rows_, bars_.time.begin(), [&](int row) { return times.time[row]; });
    });
  }

  void TakeMidpoints() {
    for (int i = 0; i < bars_.size(); ++i) {
      if (bars_.close[i] < 0) bars_.Note("negative prices read as midpoints", bars_.time[i]);
      for (auto* prices : {&bars_.open, &bars_.high, &bars_.low, &bars_.close}) {
        (*prices)[i] = std::abs((*prices)[i]);
      }
    }
  }

  // Between prices, 0 is a vendor's word for missing. After the last of them it is a bankruptcy,
  // unless it is an empty row for the file's last day, which is not over yet.
  void KeepATotalLoss() {
    int last = bars_.size() - 1;
    while (last >= 0 && bars_.close[last] == 0) --last;
    if (last < 0 || bars_.close[last] < 0 || settings.market_point_value > 0) return;
    for (int i = last + 1; i < bars_.size(); ++i) {
      if (IsMissing(sheet.columns[layout[ColumnRole::kClose]][rows_[i]]) ||
          bars_.time[i] == bars_.time[last]) {
        continue;
      }
      const bool untraded =
          layout[ColumnRole::kVolume] >= 0 && bars_.volume[i] == 0 && bars_.open[i] == 0;
      if (untraded && bars_.time[i] == last_time) return;
      constexpr double kNextToNothing = 1e-9;  // Returns need a price above 0.
      bars_.close[i] = kNextToNothing * bars_.close[last];
      bars_.ends_worthless = true;
      bars_.Note("a last close of 0, taken as a total loss", bars_.time[i]);
      return;
    }
  }

  absl::Status CheckCells(int i) const {
    const int row = rows_[i];
    for (const Column& column : columns_) {
      if ((*column.values)[i] != kUnreadable) continue;
      return BadInput(sheet.Line(row), ": the ", column.name, " \"",
                      sheet.columns[column.place][row].substr(0, 60),
                      "\" is not a number with a decimal ", NameOf(decimal),
                      ", which data.decimal sets", kOrDropIt);
    }
    const auto ragged = sheet.ragged.find(row);
    if (ragged == sheet.ragged.end()) return absl::OkStatus();
    // Spreadsheets leave out empty cells at a row's end. That is harmless if the prices are whole.
    const int cells = ragged->second;
    const double close = bars_.close[i];
    const double high = bars_.high[i];
    if (cells < std::ssize(sheet.columns) && row + 1 < sheet.rows() && bars_.low[i] <= close &&
        close <= high && (series_.adjusted.empty() || series_.adjusted[i] < 2 * high) &&
        std::ranges::all_of(kPriceRoles, [&](ColumnRole role) { return layout[role] < cells; })) {
      return absl::OkStatus();
    }
    return BadInput(sheet.Line(row), " has ", cells, " cells where the other rows have ",
                    sheet.columns.size(), kOrDropIt);
  }

  std::vector<int> rows_;  // Of the sheet, for each bar.
  RawSeries series_;
  Bars& bars_ = series_.bars;
  std::vector<Column> columns_;
};

}  // namespace

absl::StatusOr<RawSeries> ReadSeries(const SeriesSource& source, std::vector<int> rows,
                                     DroppedRows& dropped) {
  return SeriesReader(source, std::move(rows)).Read(dropped);
}

}  // namespace apex
