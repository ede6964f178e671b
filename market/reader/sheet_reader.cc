#include "market/reader/sheet_reader.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/text.h"
#include "market/reader/decimal_mark.h"
#include "market/reader/layout/header.h"
#include "market/reader/layout/layout.h"
#include "market/reader/number_text.h"
#include "market/reader/series_reader.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

// Rows with no time are blank lines, notes or totals, unless they stand for a bar.
absl::Status CheckUndatedRows(const Sheet& sheet, const Layout& layout, const TimeColumn& times) {
  int footer = sheet.rows();
  while (footer > 0 && times.time[footer - 1] == kNoTime) --footer;
  for (int row = 0; row < sheet.rows(); ++row) {
    if (times.time[row] != kNoTime ||
        !LooksLikeNumber(sheet.columns[layout[ColumnRole::kClose]][row]))
      continue;
    const std::string_view cell = sheet.columns[layout[ColumnRole::kTime]][row];
    // Nasdaq.com heads its bars with the live quote, which has a time of day for a date.
    if (row == 0 && absl::StrContains(cell, ':') && ParseClock(cell)) continue;
    if (row >= footer && footer > 0 && (cell.empty() || !absl::ascii_isdigit(cell.front())))
      continue;
    return BadInput(sheet.Line(row), ": \"", cell.substr(0, 60), "\" is not a date", kOrDropIt,
                    ". If the file has a layout of its own, give it in data.date_format");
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
        layout[ColumnRole::kSymbol] < 0 ? "" : sheet.columns[layout[ColumnRole::kSymbol]][row];
    if (symbols.empty() || (!cell.empty() && cell != symbol)) {
      if (!cell.empty()) symbol = cell;
      place = places.try_emplace(absl::AsciiStrToLower(symbol), symbols.size()).first->second;
      if (place == symbols.size()) symbols.emplace_back(absl::StripPrefix(symbol, "'"), 0);
    }
    if (layout[ColumnRole::kSymbol] < 0) symbols[place].second.reserve(sheet.rows());
    symbols[place].second.push_back(row);
  }
  return symbols;
}

// Takes the times from the rows that data.rows leaves out.
absl::Status FilterRows(const Sheet& sheet, const Settings& settings, TimeColumn& times) {
  std::map<int, Strings> wanted;
  for (const std::string& entry : settings.data_rows) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    ABSL_ASSIGN_OR_RETURN(const int column, FindColumn(sheet, Trimmed(parts.first), "data.rows"));
    wanted[column].emplace_back(Trimmed(parts.second));
  }
  for (const auto& [column, values] : wanted) {
    bool found = false;
    for (int row = 0; row < sheet.rows(); ++row) {
      const bool kept = std::ranges::count(values, sheet.columns[column][row]) > 0;
      if (!kept) times.time[row] = kNoTime;
      found |= kept;
    }
    if (!found) return BadInput("data.rows asks for ", Listed(values), ", which no row has");
  }
  return absl::OkStatus();
}

bool IsSelected(std::string_view symbol, const Settings& settings) {
  const auto is_it = [&](std::string_view name) { return absl::EqualsIgnoreCase(name, symbol); };
  return (settings.data_symbol.empty() || is_it(settings.data_symbol)) &&
         (settings.data_symbols.empty() || std::ranges::any_of(settings.data_symbols, is_it)) &&
         std::ranges::none_of(settings.data_exclude, is_it);
}

void RecordInferences(const Sheet& sheet, const std::vector<Layout>& layouts, FileFacts& file) {
  Row names = ColumnNames(sheet);
  for (size_t role = 0; role < kRoles; ++role) {
    const int column = layouts.front().columns[role];
    if (column >= 0) file.inferred.emplace_back(NamesOf(ColumnRole{})[role], names[column]);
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

absl::StatusOr<std::vector<RawSeries>> InterpretSheet(const Sheet& sheet, const Settings& settings,
                                                      std::string_view file_name,
                                                      FileFacts& facts) {
  ABSL_ASSIGN_OR_RETURN(std::vector<Layout> layouts, FindLayouts(sheet, settings));
  for (Layout& layout : layouts) {
    for (const ColumnRole role : {ColumnRole::kAdjusted, ColumnRole::kSplit, ColumnRole::kDividend,
                                  ColumnRole::kFactor, ColumnRole::kReturn}) {
      if (!settings.data_adjust) layout[role] = -1;
    }
  }
  const Layout& first = layouts.front();
  ABSL_ASSIGN_OR_RETURN(TimeColumn times, ReadTimes(sheet, first[ColumnRole::kTime],
                                                    first[ColumnRole::kClock], settings));
  Decimal decimal = settings.data_decimal.value_or(Decimal::kPoint);
  if (!settings.data_decimal) {
    ABSL_ASSIGN_OR_RETURN(decimal, SettleDecimal(sheet, first, times));
  }
  RecordInferences(sheet, layouts, facts);
  facts.inferred.emplace_back("dates", times.format);
  facts.inferred.emplace_back("decimal", NameOf(decimal));
  for (const Layout& layout : layouts) {
    absl::Status dated = CheckUndatedRows(sheet, layout, times);
    if (!dated.ok() && !Accepts(settings, Damage::kBadRows)) return dated;
  }
  ABSL_RETURN_IF_ERROR(FilterRows(sheet, settings, times));
  const Time last_time = times.time.empty() ? kNoTime : std::ranges::max(times.time);

  std::vector<RawSeries> all;
  for (const Layout& layout : layouts) {
    for (auto& [symbol, rows] : RowsBySymbol(sheet, layout, times)) {
      const std::string_view name = symbol.empty() ? file_name : symbol;
      if (!IsSelected(name, settings)) {
        facts.passed_over.emplace_back(name);
        continue;
      }
      ABSL_ASSIGN_OR_RETURN(RawSeries series,
                            ReadSeries({sheet, layout, times, last_time, decimal, settings},
                                       std::move(rows), facts.dropped));
      series.bars.symbol = symbol;
      if (series.bars.size() == 0) facts.without_prices.emplace_back(name);
      if (series.bars.size() > 0) all.push_back(std::move(series));
    }
  }
  return all;
}

}  // namespace apex
