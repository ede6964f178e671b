#include "market/reader/series_reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "market/parallel.h"
#include "market/reader/filled_bars.h"
#include "market/reader/number_text.h"
#include "market/reader/row_order.h"
#include "market/reader/wrong_times.h"
#include "market/reader/zeros.h"

namespace apex {
namespace {

// Stands for a cell that is neither a number nor missing, until its row is known to matter.
constexpr double kUnreadable = INFINITY;

double ReadPrice(std::string_view cell, Decimal decimal) {
  if (const std::optional<double> price = ParseNumber(cell, decimal)) return *price;
  return IsMissing(cell) ? 0 : kUnreadable;
}

double ReadVolume(std::string_view cell, Decimal decimal) {
  return ParseNumber(cell, decimal).value_or(0);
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

struct Damage {
  std::optional<int> (*find)(const Bars&);
  std::string_view cause;
};
constexpr std::array<Damage, 3> kDamages = {{
    {FindSwappedDate,
     "this year's prices run on only if such dates are read the other way round, so a spreadsheet "
     "or a script has swapped days and months. Download the file again"},
    {FindAfternoonBeforeMorning,
     "the hours run from 1 to 12, so afternoons would come before mornings. Save the times with AM "
     "and PM, or on a 24-hour clock"},
    {FindInterpolatedBar,
     "weekends lie on the line from Friday's price to Monday's, so they were interpolated and give "
     "Monday away. Use the file from before it was filled"},
}};

// Parses every column first, and then closes the gaps that dropped rows leave.
class SeriesReader : private SeriesSource {
 public:
  SeriesReader(const SeriesSource& source, std::vector<int> rows, PriceFile& file)
      : SeriesSource(source), rows_(std::move(rows)), file_(file) {
    const auto price = [&](Role role, std::vector<double>& values) {
      columns_.push_back({NameOf(role), layout[role], ReadPrice, &values});
    };
    price(Role::kClose, bars_.close);
    price(Role::kOpen, bars_.open);
    price(Role::kHigh, bars_.high);
    price(Role::kLow, bars_.low);
    price(Role::kAdjusted, bars_.adjustment);  // The adjusted close, until Adjust().
    columns_.push_back({"volume", layout[Role::kVolume], ReadVolume, &bars_.volume});
    bars_.user_columns.resize(layout.user_columns.size());
    for (size_t i = 0; i < layout.user_columns.size(); ++i) {
      UserColumn& column = bars_.user_columns[i];
      column.name = settings.features_columns[i];
      columns_.push_back({column.name, layout.user_columns[i], ReadUserValue, &column.values});
    }
  }

  absl::StatusOr<Bars> Read() {
    SortRows();
    ParseColumns();
    int kept = 0;
    for (int i = 0; i < std::ssize(rows_); ++i) {
      if (bars_.close[i] == 0) {
        ++file_.rows_without_price;
        continue;
      }
      ABSL_RETURN_IF_ERROR(CheckCells(i));
      if (kept > 0 && Instant(rows_[i]) == Instant(rows_[kept - 1])) {
        if (!Replaces(i, kept - 1)) continue;
        --kept;
      }
      if (std::min({bars_.close[i], bars_.open[i], bars_.high[i], bars_.low[i],
                    bars_.adjustment[i]}) < 0) {
        AddFault(rows_[i],
                 "a price is negative, so returns have no meaning there; choose dates without "
                 "it, or download prices that are adjusted by ratio");
      }
      DropImpossibleOpen(i);
      Move(i, kept++);
    }
    Keep(kept);
    DropCopies();
    ABSL_RETURN_IF_ERROR(CheckDamage());
    Adjust();
    return std::move(bars_);
  }

 private:
  struct Column {
    std::string_view name;
    int place;  // In the sheet; -1 is absent.
    double (*read)(std::string_view, Decimal);
    std::vector<double>* values;
  };

  Time Instant(int row) const { return times.time[row] - times.utc_offset[row]; }

  // Rows of one instant stay in the file's order.
  void SortRows() {
    const auto instant = [&](int row) { return Instant(row); };
    if (std::ranges::adjacent_find(rows_, std::less_equal(), instant) == rows_.end()) {
      std::ranges::reverse(rows_);
    }
    if (!std::ranges::is_sorted(rows_, {}, instant)) std::ranges::stable_sort(rows_, {}, instant);
  }

  void ParseColumns() {
    const auto count = static_cast<int>(columns_.size());
    ForEachTask(count + 1, rows_.size() > kRowsPerTask, [&](int task) {
      if (task == count) {
        bars_.time = Zeros<Time>(rows_.size());
        std::ranges::transform(rows_, bars_.time.begin(), [&](int row) { return times.time[row]; });
        return;
      }
      const Column& column = columns_[task];
      *column.values = Zeros<double>(rows_.size());
      if (column.place < 0) return;
      const Cells& cells = sheet.columns[column.place];
      std::ranges::transform(rows_, column.values->begin(),
                             [&](int row) { return column.read(cells[row], decimal); });
    });
  }

  absl::Status CheckCells(int i) const {
    const int row = rows_[i];
    for (const Column& column : columns_) {
      if ((*column.values)[i] != kUnreadable) continue;
      return BadInput(sheet.Line(row), ": the ", column.name, " \"",
                      sheet.columns[column.place][row].substr(0, 60),
                      "\" is not a number with a decimal ", NameOf(decimal),
                      "; mend or empty the cell, or set data.decimal");
    }
    const auto ragged = sheet.ragged.find(row);
    if (ragged == sheet.ragged.end()) return absl::OkStatus();
    // Spreadsheets leave out empty cells at a row's end. That is harmless if the prices are whole.
    const int cells = ragged->second;
    const double close = bars_.close[i];
    const double high = bars_.high[i];
    if (cells < std::ssize(sheet.columns) && row + 1 < sheet.rows() && bars_.low[i] <= close &&
        close <= high && bars_.adjustment[i] < 2 * high &&
        std::ranges::all_of(kPriceRoles, [&](Role role) { return layout[role] < cells; })) {
      return absl::OkStatus();
    }
    return BadInput(sheet.Line(row), " has ", cells, " cells where the other rows have ",
                    sheet.columns.size(), "; mend or remove it");
  }

  absl::Status CheckDamage() const {
    // Times that repeat throughout are several symbols', and their faults say so.
    if (10 * std::ssize(bars_.faults) > bars_.size()) return absl::OkStatus();
    const Cells& dates = sheet.columns[layout[Role::kTime]];
    for (const auto& [find, cause] : kDamages) {
      if (const std::optional<int> bar = find(bars_)) {
        return BadInput(sheet.Line(rows_[*bar]), ", at \"", dates[rows_[*bar]], "\": ", cause);
      }
    }
    const std::optional<int> row = FindMisdatedRow(rows_, bars_.close);
    if (!row) return absl::OkStatus();
    return BadInput(sheet.Line(*row), ": the dates turn back at \"", dates[*row],
                    "\" while the prices run on, so some dates are wrong. Download the file again ",
                    "or, if its dates are right, sort it by them");
  }

  // Whether bar `i` takes the place of the one before, which has the same time.
  bool Replaces(int i, int before) {
    ++file_.repeated_rows;
    if (bars_.close[i] == bars_.close[before]) return false;
    if (settings.data_duplicates == Duplicates::kRefuse) {
      AddFault(
          rows_[i],
          absl::StrCat(
              FormatTime(bars_.time[i]), " has another close on ", sheet.Line(rows_[before]),
              "; use --set data.duplicates=first or last. If the rows are of different symbols or "
              "hours, name that column with data.columns=symbol=NAME or clock=NAME"));
    }
    return settings.data_duplicates == Duplicates::kLast;
  }

  // Orders fill at the open, and nobody traded at one that lies far outside the bar's range. Nearer
  // to it, the range may be what is wrong, and dropping opens would pick out the days that moved.
  void DropImpossibleOpen(int i) {
    constexpr double kSlack = 1.2;
    const auto outside = [&](double price) { return bars_.OutsideRange(i, price, kSlack); };
    if (!outside(bars_.open[i]) || outside(bars_.close[i])) return;
    bars_.open[i] = 0;
    ++file_.impossible_opens;
  }

  void Move(int from, int to) {
    if (from == to) return;
    rows_[to] = rows_[from];
    bars_.time[to] = bars_.time[from];
    for (const Column& column : columns_) (*column.values)[to] = (*column.values)[from];
  }

  void Keep(int count) {
    rows_.resize(count);
    bars_.time.resize(count);
    for (const Column& column : columns_) column.values->resize(count);
  }

  void DropCopies() {
    const std::vector<int> copies = FindCopiedBars(bars_);
    if (copies.empty()) return;
    int kept = 0;
    for (int i = 0; i < bars_.size(); ++i) {
      if (!std::ranges::binary_search(copies, i)) Move(i, kept++);
    }
    Keep(kept);
    file_.copied_bars += static_cast<int>(copies.size());
  }

  void AddFault(int row, std::string_view message) {
    if (!bars_.faults.empty() && bars_.faults.back().time == times.time[row]) return;
    bars_.faults.push_back({times.time[row], absl::StrCat(sheet.Line(row), ": ", message)});
  }

  // Vendors round both closes, so their ratio jitters. Only a real step in it is kept.
  void Adjust() {
    constexpr double kJitter = 2e-5;
    double first_ratio = 0;
    double adjustment = 1;
    for (int row = 0; row < bars_.size(); ++row) {
      if (bars_.close[row] > 0 && bars_.adjustment[row] > 0) {
        const double ratio = bars_.adjustment[row] / bars_.close[row];
        if (first_ratio == 0) first_ratio = ratio;
        const double now = ratio / first_ratio;
        if (std::isnormal(now) && std::abs(now - adjustment) >= kJitter * adjustment) {
          adjustment = now;
        }
      }
      bars_.adjustment[row] = adjustment;
    }
  }

  std::vector<int> rows_;  // Of the sheet, for each bar.
  PriceFile& file_;
  Bars bars_;
  std::vector<Column> columns_;
};

}  // namespace

absl::StatusOr<Bars> ReadSeries(const SeriesSource& source, std::vector<int> rows,
                                PriceFile& file) {
  return SeriesReader(source, std::move(rows), file).Read();
}

}  // namespace apex
