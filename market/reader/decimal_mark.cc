#include "market/reader/decimal_mark.h"

#include <algorithm>
#include <set>

#include "absl/strings/strip.h"
#include "market/reader/number_text.h"
#include "market/reader/series_reader.h"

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
    if (column == layout[ColumnRole::kTime] || column == layout[ColumnRole::kClock]) continue;
    for (int row = 0; row < std::min(sheet.rows(), kFirstRows); ++row) {
      const auto mark = OnlyMark(absl::StripSuffix(sheet.columns[column][row], "%"));
      if (mark) marks.insert(*mark);
    }
  }
  return marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt;
}

}  // namespace

absl::StatusOr<Decimal> SettleDecimal(const Sheet& sheet, const Layout& layout,
                                      const TimeColumn& times) {
  // Past these rows, a price that contradicts them is refused when it is read.
  const int rows = std::min(sheet.rows(), 100'000);
  std::string doubtful;
  for (int row = 0; row < rows; ++row) {
    for (const ColumnRole role : kPriceRoles) {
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
  const Cells& closes = sheet.columns[layout[ColumnRole::kClose]];
  if (const bool leaps = Leaps(closes, Decimal::kPoint); leaps != Leaps(closes, Decimal::kComma)) {
    return leaps ? Decimal::kComma : Decimal::kPoint;
  }
  if (const std::optional<Decimal> mark = MarkOfOtherColumns(sheet, layout)) return *mark;
  // Files with semicolons usually have decimal commas, but not always.
  if (sheet.delimiter != ';') return Decimal::kPoint;
  return BadInput(doubtful, "\" may hold a decimal mark or a thousands mark, and no other price ",
                  "settles it; use --set data.decimal=point or comma");
}

}  // namespace apex
