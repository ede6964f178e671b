#include "market/reader/price_file.h"

#include <algorithm>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/text.h"
#include "market/reader/header.h"
#include "market/reader/layout.h"
#include "market/reader/number_text.h"
#include "market/reader/series_reader.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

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

// The only mark under which the cell is a number, if there is just one.
std::optional<Decimal> OnlyMark(std::string_view cell) {
  const bool point = ParseNumber(cell, Decimal::kPoint).has_value();
  if (point == ParseNumber(cell, Decimal::kComma).has_value()) return std::nullopt;
  return point ? Decimal::kPoint : Decimal::kComma;
}

// The mark of the first rows' other numbers, such as a change of 0,52%, if they agree.
std::optional<Decimal> MarkOfOtherColumns(const Sheet& sheet, const Layout& layout) {
  constexpr int kFirstRows = 200;
  std::set<Decimal> marks;
  for (int column = 0; column < std::ssize(sheet.columns); ++column) {
    if (column == layout[Role::kTime] || column == layout[Role::kClock]) continue;
    for (int row = 0; row < std::min(sheet.rows(), kFirstRows); ++row) {
      const auto mark = OnlyMark(absl::StripSuffix(sheet.columns[column][row], "%"));
      if (mark) marks.insert(*mark);
    }
  }
  return marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt;
}

// The first price that parses under only one mark settles it. Failing that, 995 beside 1.005 does,
// and then the other columns.
absl::StatusOr<Decimal> SettleDecimal(const Sheet& sheet, const Layout& layout,
                                      const TimeColumn& times) {
  // Past these rows, a price that contradicts them is refused when it is read.
  const int rows = std::min(sheet.rows(), 100'000);
  std::string doubtful;
  for (int row = 0; row < rows; ++row) {
    for (const Role role : kPriceRoles) {
      if (layout[role] < 0 || times.time[row] == kNoTime) continue;
      const std::string_view cell = sheet.columns[layout[role]][row];
      if (const std::optional<Decimal> mark = OnlyMark(cell)) return *mark;
      if (doubtful.empty() &&
          ParseNumber(cell, Decimal::kPoint) != ParseNumber(cell, Decimal::kComma)) {
        doubtful = absl::StrCat(sheet.Line(row), ": \"", cell);
      }
    }
  }
  if (doubtful.empty()) return MarkOfOtherColumns(sheet, layout).value_or(Decimal::kPoint);
  const Cells& closes = sheet.columns[layout[Role::kClose]];
  if (const bool leaps = Leaps(closes, Decimal::kPoint); leaps != Leaps(closes, Decimal::kComma)) {
    return leaps ? Decimal::kComma : Decimal::kPoint;
  }
  if (const std::optional<Decimal> mark = MarkOfOtherColumns(sheet, layout)) return *mark;
  // Semicolons are the habit of countries that write decimal commas, but not of them alone.
  if (sheet.delimiter != ';') return Decimal::kPoint;
  return BadInput(doubtful, "\" may hold a decimal mark or a thousands mark, and no other price ",
                  "settles it; use --set data.decimal=point or comma");
}

// Rows with no time are blank lines, notes or totals, unless they stand for a bar.
absl::Status CheckUndatedRows(const Sheet& sheet, const Layout& layout, const TimeColumn& times) {
  int footer = sheet.rows();
  while (footer > 0 && times.time[footer - 1] == kNoTime) --footer;
  for (int row = 0; row < sheet.rows(); ++row) {
    if (times.time[row] != kNoTime || !LooksLikeNumber(sheet.columns[layout[Role::kClose]][row]))
      continue;
    const std::string_view cell = sheet.columns[layout[Role::kTime]][row];
    // Nasdaq.com heads its bars with the live quote, which has a time of day for a date.
    if (row == 0 && absl::StrContains(cell, ':') && ParseClock(cell)) continue;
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
  absl::flat_hash_map<std::string, size_t> places;
  std::string_view symbol = layout.ticker;
  size_t place = 0;
  for (int row = 0; row < sheet.rows(); ++row) {
    if (times.time[row] == kNoTime) continue;
    // A symbol that is written once stands for the rows below it.
    const std::string_view cell =
        layout[Role::kSymbol] < 0 ? "" : sheet.columns[layout[Role::kSymbol]][row];
    if (symbols.empty() || (!cell.empty() && cell != symbol)) {
      if (!cell.empty()) symbol = cell;
      place = places.try_emplace(absl::AsciiStrToLower(symbol), symbols.size()).first->second;
      if (place == symbols.size()) symbols.emplace_back(absl::StripPrefix(symbol, "'"), 0);
    }
    if (layout[Role::kSymbol] < 0) symbols[place].second.reserve(sheet.rows());
    symbols[place].second.push_back(row);
  }
  return symbols;
}

void RecordInferences(const Sheet& sheet, const std::vector<Layout>& layouts, PriceFile& file) {
  Row names = ColumnNames(sheet);
  for (size_t role = 0; role < kRoles; ++role) {
    const int column = layouts.front().columns[role];
    if (column >= 0) file.inferred.emplace_back(NamesOf(Role{})[role], names[column]);
  }
  for (const Layout& layout : layouts) {
    for (const int column : layout.columns) {
      if (column >= 0) names[column].clear();
    }
    for (const int column : layout.user_columns) names[column].clear();
  }
  std::erase(names, "");
  if (!names.empty()) file.inferred.emplace_back("unused", Listed(names));
}

}  // namespace

absl::StatusOr<PriceFile> InterpretSheet(const Sheet& sheet, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(std::vector<Layout> layouts, FindLayouts(sheet, settings));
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
  RecordInferences(sheet, layouts, file);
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
          Bars bars, ReadSeries({sheet, layout, times, decimal, settings}, std::move(rows), file));
      bars.symbol = symbol;
      if (bars.size() > 0) file.series.push_back(std::move(bars));
    }
  }
  if (!file.series.empty()) return file;
  if (passed_over.empty()) return BadInput("no row has both a date and a close");
  return BadInput("data.symbol is ", settings.data_symbol, ", but the file names ",
                  Listed(passed_over));
}

absl::StatusOr<PriceFile> ReadPriceFile(const std::filesystem::path& path,
                                        const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const Sheet sheet, ReadSheet(path, settings.data_encoding));
  ABSL_ASSIGN_OR_RETURN(PriceFile file, Within(path.string(), InterpretSheet(sheet, settings)));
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
