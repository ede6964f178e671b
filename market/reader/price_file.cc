#include "market/reader/price_file.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "market/reader/layout.h"
#include "market/reader/number_text.h"
#include "market/reader/time_column.h"

namespace apex {
namespace {

constexpr std::array kPriceRoles = {Role::kClose, Role::kOpen, Role::kHigh, Role::kLow,
                                    Role::kAdjusted};

// Whether the closes, read with this mark, ever leap a hundredfold from one row to the next.
bool Leaps(const Cells& closes, Decimal decimal) {
  double before = 0;
  for (int row = 0; row < closes.size(); ++row) {
    const double close = ParseNumber(closes[row], decimal).value_or(0);
    if (close <= 0) continue;
    if (before > 0 && std::max(close, before) > 100 * std::min(close, before)) return true;
    before = close;
  }
  return false;
}

// The first price that parses under only one mark settles it. Failing that, 995 beside 1.005 does.
absl::StatusOr<Decimal> SettleDecimal(const Sheet& sheet, const Layout& layout,
                                      const TimeColumn& times) {
  std::string doubtful;
  for (int row = 0; row < sheet.rows(); ++row) {
    for (const Role role : kPriceRoles) {
      if (layout[role] < 0 || times.time[row] == kNoTime) continue;
      const std::string_view cell = sheet.columns[layout[role]][row];
      const std::optional<double> point = ParseNumber(cell, Decimal::kPoint);
      const std::optional<double> comma = ParseNumber(cell, Decimal::kComma);
      if (point.has_value() != comma.has_value()) return point ? Decimal::kPoint : Decimal::kComma;
      if (point != comma && doubtful.empty())
        doubtful = absl::StrCat(sheet.Line(row), ": \"", cell);
    }
  }
  if (doubtful.empty()) return Decimal::kPoint;
  const Cells& closes = sheet.columns[layout[Role::kClose]];
  if (const bool leaps = Leaps(closes, Decimal::kPoint); leaps != Leaps(closes, Decimal::kComma)) {
    return leaps ? Decimal::kComma : Decimal::kPoint;
  }
  // Semicolons are the habit of countries that write decimal commas, but not of them alone.
  if (sheet.delimiter != ';') return Decimal::kPoint;
  return BadInput(doubtful, "\" may hold a decimal mark or a thousands mark, and no other price ",
                  "settles it; use --set data.decimal=point or comma");
}

// Turns the rows of one symbol into bars.
class SeriesReader {
 public:
  SeriesReader(const Sheet& sheet, const Layout& layout, const TimeColumn& times, Decimal decimal,
               const Settings& settings, PriceFile& file)
      : sheet_(sheet),
        layout_(layout),
        times_(times),
        decimal_(decimal),
        settings_(settings),
        file_(file) {}

  absl::StatusOr<Bars> Read(std::vector<int> rows) {
    const auto instant = [&](int row) { return times_.time[row] - times_.utc_offset[row]; };
    if (!std::ranges::is_sorted(rows, {}, instant)) std::ranges::stable_sort(rows, {}, instant);
    bars_.time.reserve(rows.size());
    for (auto* column : Columns()) column->reserve(rows.size());

    int previous = -1;
    for (const int row : rows) {
      Values values{};
      ABSL_RETURN_IF_ERROR(ReadValues(row, values));
      const double close = values[0];
      if (close == 0) {
        ++file_.rows_without_price;
        continue;
      }
      if (previous >= 0 && instant(row) == instant(previous) && !Replaces(row, previous, close))
        continue;
      if (std::ranges::min(values) < 0) {
        AddFault(row,
                 "a price is negative, so returns have no meaning there; choose dates without "
                 "it (--train, --test), or download prices that are adjusted by ratio");
      }
      Append(row, values);
      previous = row;
    }
    return std::move(bars_);
  }

 private:
  using Values = std::array<double, kPriceRoles.size()>;

  std::array<std::vector<double>*, 6> Columns() {
    return {&bars_.close, &bars_.open, &bars_.high, &bars_.low, &bars_.adjustment, &bars_.volume};
  }

  absl::Status ReadValues(int row, Values& values) const {
    for (size_t i = 0; i < kPriceRoles.size(); ++i) {
      if (layout_[kPriceRoles[i]] < 0) continue;
      const std::string_view cell = sheet_.columns[layout_[kPriceRoles[i]]][row];
      const std::optional<double> value = ParseNumber(cell, decimal_);
      if (!value && !IsMissing(cell) && (i == 0 || values[0] != 0)) {
        return BadInput(sheet_.Line(row), ": the ", NameOf(kPriceRoles[i]), " \"",
                        cell.substr(0, 60), "\" is not a number with a decimal ", NameOf(decimal_));
      }
      values[i] = value.value_or(0);
    }
    const auto ragged = sheet_.ragged.find(row);
    if (ragged == sheet_.ragged.end() || values[0] == 0) return absl::OkStatus();
    // Spreadsheets leave out empty cells at a row's end. That is harmless if the prices are whole.
    const int cells = ragged->second;
    const auto [close, open, high, low, adjusted] = values;
    if (cells < std::ssize(sheet_.columns) && row + 1 < sheet_.rows() && low <= close &&
        close <= high && (adjusted == 0 || adjusted < 2 * high) &&
        std::ranges::all_of(kPriceRoles, [&](Role role) { return layout_[role] < cells; })) {
      return absl::OkStatus();
    }
    return BadInput(sheet_.Line(row), " has ", cells, " cells where the other rows have ",
                    sheet_.columns.size(), "; mend or remove it");
  }

  // Whether `row` takes the place of the last bar, which has the same time.
  bool Replaces(int row, int previous, double close) {
    ++file_.repeated_rows;
    if (close == bars_.close.back()) return false;
    if (settings_.data_duplicates == Duplicates::kRefuse) {
      AddFault(row,
               absl::StrCat(FormatTime(times_.time[row]), " has another close on ",
                            sheet_.Line(previous), "; use --set data.duplicates=first or last"));
    }
    if (settings_.data_duplicates != Duplicates::kLast) return false;
    bars_.time.pop_back();
    for (auto* column : Columns()) column->pop_back();
    return true;
  }

  void AddFault(int row, std::string_view message) {
    if (!bars_.faults.empty() && bars_.faults.back().time == times_.time[row]) return;
    bars_.faults.push_back({times_.time[row], absl::StrCat(sheet_.Line(row), ": ", message)});
  }

  // Vendors round both closes, so their ratio jitters. Only a real step in it is kept.
  double Adjustment(double close, double adjusted) {
    constexpr double kJitter = 2e-5;
    const double before = bars_.adjustment.empty() ? 1 : bars_.adjustment.back();
    if (close <= 0 || adjusted <= 0) return before;
    if (first_ratio_ == 0) first_ratio_ = adjusted / close;
    const double now = adjusted / close / first_ratio_;
    return std::abs(now / before - 1) < kJitter ? before : now;
  }

  void Append(int row, const Values& values) {
    const auto [close, open, high, low, adjusted] = values;
    const int volume = layout_[Role::kVolume];
    bars_.time.push_back(times_.time[row]);
    bars_.open.push_back(open);
    bars_.high.push_back(high);
    bars_.low.push_back(low);
    bars_.close.push_back(close);
    bars_.adjustment.push_back(Adjustment(close, adjusted));
    bars_.volume.push_back(
        volume < 0 ? 0 : ParseNumber(sheet_.columns[volume][row], decimal_).value_or(0));
  }

  const Sheet& sheet_;
  const Layout& layout_;
  const TimeColumn& times_;
  Decimal decimal_;
  const Settings& settings_;
  PriceFile& file_;
  Bars bars_;
  double first_ratio_ = 0;
};

// Rows with no time are blank lines, notes or totals, unless they stand for a bar.
absl::Status CheckUndatedRows(const Sheet& sheet, const Layout& layout, const TimeColumn& times) {
  int footer = sheet.rows();
  while (footer > 0 && times.time[footer - 1] == kNoTime) --footer;
  for (int row = 0; row < sheet.rows(); ++row) {
    if (times.time[row] != kNoTime || !LooksLikeNumber(sheet.columns[layout[Role::kClose]][row]))
      continue;
    const std::string_view cell = sheet.columns[layout[Role::kTime]][row];
    if (row >= footer && footer > 0 && (cell.empty() || !absl::ascii_isdigit(cell.front())))
      continue;
    return BadInput(sheet.Line(row), ": \"", cell.substr(0, 60), "\" is not a date; if the file ",
                    "has a layout of its own, give it in data.date_format");
  }
  return absl::OkStatus();
}

using SymbolRows = std::vector<std::pair<std::string, std::vector<int>>>;

SymbolRows RowsBySymbol(const Sheet& sheet, const Layout& layout, const TimeColumn& times) {
  SymbolRows symbols;
  absl::flat_hash_map<std::string_view, size_t> places;
  std::string_view symbol = layout.ticker;
  size_t place = 0;
  for (int row = 0; row < sheet.rows(); ++row) {
    if (times.time[row] == kNoTime) continue;
    // A symbol that is written once stands for the rows below it.
    const std::string_view cell =
        layout[Role::kSymbol] < 0 ? "" : sheet.columns[layout[Role::kSymbol]][row];
    if (symbols.empty() || (!cell.empty() && cell != symbol)) {
      if (!cell.empty()) symbol = cell;
      place = places.try_emplace(symbol, symbols.size()).first->second;
      if (place == symbols.size()) symbols.emplace_back(absl::StripPrefix(symbol, "'"), 0);
    }
    symbols[place].second.push_back(row);
  }
  return symbols;
}

void RecordInferences(const Sheet& sheet, const Layout& layout, PriceFile& file) {
  const Row names = ColumnNames(sheet);
  for (size_t role = 0; role < kRoles; ++role) {
    if (layout.columns[role] < 0) continue;
    file.inferred.emplace_back(NamesOf(Role{})[role], names[layout.columns[role]]);
  }
}

std::string Listed(std::vector<std::string> symbols) {
  constexpr size_t kShown = 12;
  if (symbols.size() > kShown) {
    symbols.resize(kShown);
    symbols.emplace_back("...");
  }
  return absl::StrJoin(symbols, ", ");
}

absl::StatusOr<PriceFile> Interpret(const Sheet& sheet, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(std::vector<Layout> layouts, FindLayouts(sheet, settings.data_columns));
  for (Layout& layout : layouts) {
    if (!settings.data_adjust) layout[Role::kAdjusted] = -1;
  }
  const Layout& first = layouts.front();
  ABSL_ASSIGN_OR_RETURN(
      const TimeColumn times,
      ReadTimes(sheet, first[Role::kTime], first[Role::kClock], settings.data_date_format));
  Decimal decimal = settings.data_decimal.value_or(Decimal::kPoint);
  if (!settings.data_decimal) {
    ABSL_ASSIGN_OR_RETURN(decimal, SettleDecimal(sheet, first, times));
  }
  PriceFile file;
  RecordInferences(sheet, first, file);
  file.inferred.emplace_back("dates", times.format);
  file.inferred.emplace_back("decimal", NameOf(decimal));

  std::vector<std::string> passed_over;
  for (const Layout& layout : layouts) {
    ABSL_RETURN_IF_ERROR(CheckUndatedRows(sheet, layout, times));
    for (auto& [symbol, rows] : RowsBySymbol(sheet, layout, times)) {
      if (!settings.data_symbol.empty() && !absl::EqualsIgnoreCase(symbol, settings.data_symbol)) {
        passed_over.push_back(symbol.empty() ? "no symbol" : symbol);
        continue;
      }
      ABSL_ASSIGN_OR_RETURN(
          Bars bars,
          SeriesReader(sheet, layout, times, decimal, settings, file).Read(std::move(rows)));
      bars.symbol = symbol;
      if (bars.size() > 0) file.series.push_back(std::move(bars));
    }
  }
  if (!file.series.empty()) return file;
  if (passed_over.empty()) return BadInput("no row has both a date and a close");
  return BadInput("data.symbol is ", settings.data_symbol, ", but the file names ",
                  Listed(passed_over));
}

}  // namespace

absl::StatusOr<PriceFile> ReadPriceFile(const std::filesystem::path& path,
                                        const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const Sheet sheet, ReadSheet(path, settings.data_encoding));
  ABSL_ASSIGN_OR_RETURN(PriceFile file, Within(path.string(), Interpret(sheet, settings)));
  for (Bars& bars : file.series) {
    for (Fault& fault : bars.faults)
      fault.message = absl::StrCat(path.string(), ": ", fault.message);
  }
  return file;
}

absl::StatusOr<Bars> ReadBars(const std::filesystem::path& path, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(PriceFile file, ReadPriceFile(path, settings));
  if (file.series.size() == 1) return std::move(file.series.front());
  std::vector<std::string> symbols;
  symbols.reserve(file.series.size());
  for (const Bars& bars : file.series) symbols.push_back(bars.symbol);
  return BadInput(path.string(), " holds several symbols (", Listed(symbols),
                  "); pick one with --set data.symbol=", symbols.front());
}

}  // namespace apex
