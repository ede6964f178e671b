#include "market/reader/layout/header.h"

#include <algorithm>

#include "market/reader/layout/column_contents.h"
#include "market/reader/layout/column_names.h"
#include "market/reader/layout/tickers.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

// The row above the data with the most known names; with none, the last one with a name for
// most columns.
const Row* NamesRow(const Sheet& sheet) {
  const Row* best = nullptr;
  int most = 0;
  for (const Row& row : sheet.head) {
    const auto filled = std::ranges::count_if(row, [](auto& name) { return !name.empty(); });
    if (NamesTickers(row) || filled == 0 || row.size() < 2) continue;
    const bool priced = std::ranges::any_of(LookUpNames(row), [](auto& known) {
      return known.value_or(KnownName{}).role >= ColumnRole::kOpen;
    });
    const int known = CountKnownNames(row) + (priced ? 1 : 0);
    if (known >= most && (known > 0 || 2 * filled >= std::ssize(sheet.columns))) {
      best = &row;
      most = known;
    }
  }
  return best;
}

// R, and pandas at times, give the column of row labels no name, not even an empty one.
bool LacksFirstName(const Sheet& sheet, const Row& names) {
  if (names.empty() || names.size() + 1 != sheet.columns.size()) return false;
  const std::optional<KnownName> first = LookUpName(names.front());
  if (!first) return false;
  if (Mostly(sheet.columns[0], LooksLikeTime)) return first->role > ColumnRole::kClock;
  return first->role == ColumnRole::kTime && HoldsDates(sheet.columns[1]);
}

}  // namespace

std::string PlaceName(size_t column) { return absl::StrCat("column ", column + 1); }

Row GivenNames(const Sheet& sheet) {
  const Row* row = NamesRow(sheet);
  Row names = row != nullptr ? *row : Row();
  if (LacksFirstName(sheet, names)) names.emplace(names.begin());
  // One name may stand for a date and the time of day beside it.
  if (names.size() + 1 == sheet.columns.size() && names.size() > 1 && NamesTime(names[0]) &&
      LookUpName(names[1]).value_or(KnownName{}).role > ColumnRole::kClock &&
      HoldsClocks(sheet.columns[1], false)) {
    names.emplace(names.begin() + 1);
  }
  // pandas names its index in a row of its own, under the others.
  if (row == nullptr || row == &sheet.head.back()) return names;
  const Row& last = sheet.head.back();
  for (size_t i = 0; i < std::min(names.size(), last.size()); ++i) {
    if (NamesTime(last[i]) && std::ranges::count(last, "") + 1 == std::ssize(last))
      names[i] = last[i];
  }
  return names;
}

Row ColumnNames(const Sheet& sheet) {
  Row names = GivenNames(sheet);
  names.resize(sheet.columns.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = PlaceName(i);
  }
  return names;
}

}  // namespace apex
