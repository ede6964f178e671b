#include "market/reader/layout/layout.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "market/reader/layout/column_contents.h"
#include "market/reader/layout/header.h"
#include "market/reader/layout/tickers.h"
#include "market/reader/number_text.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

constexpr int kEveryColumn = -2;  // The close under data.columns = ["close=*"], until it is found.

// The one among `candidates` that a setting names, by its name or its number.
absl::StatusOr<int> FindNamed(const Row& names, std::span<const int> candidates,
                              std::string_view wanted, std::string_view setting) {
  auto named = std::ranges::find_if(candidates, [&](int i) { return names[i] == wanted; });
  if (named == candidates.end()) {
    named = std::ranges::find_if(candidates,
                                 [&](int i) { return absl::EqualsIgnoreCase(names[i], wanted); });
  }
  if (named != candidates.end()) return *named;
  int number = 0;
  if (absl::SimpleAtoi(wanted, &number) && number >= 1 && number <= std::ssize(names))
    return number - 1;
  return BadInput(setting, " names \"", wanted, "\", but the columns are ",
                  absl::StrJoin(names, ", "));
}

absl::StatusOr<Layout> ApplySettings(const Row& names, std::span<const int> candidates,
                                     const Settings& settings) {
  Layout layout;
  constexpr auto kRoleNames = NamesOf(ColumnRole{});
  for (const std::string& text : settings.data_columns) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(text, absl::MaxSplits('=', 1));
    const auto role = std::ranges::find(kRoleNames, absl::StripAsciiWhitespace(parts.first));
    if (role == kRoleNames.end()) {
      return BadInput("data.columns takes role=name, not \"", text, "\"; the roles are ",
                      absl::StrJoin(kRoleNames, ", "));
    }
    int& column = layout.columns[role - kRoleNames.begin()];
    const std::string_view name = absl::StripAsciiWhitespace(parts.second);
    if (*role == NameOf(ColumnRole::kClose) && name == "*") {
      column = kEveryColumn;
    } else {
      ABSL_ASSIGN_OR_RETURN(column, FindNamed(names, candidates, name, "data.columns"));
    }
  }
  for (const auto& [name, setting] : ExtraColumns(settings)) {
    ABSL_ASSIGN_OR_RETURN(const int column, FindNamed(names, candidates, name, setting));
    const std::optional<KnownName> known = LookUpName(names[column]);
    if (column == layout[ColumnRole::kAdjusted] ||
        (known && known->role == ColumnRole::kAdjusted && known->rank < kAmongOtherWords)) {
      return BadInput(setting, " names \"", name, "\", but an adjusted close is restated at ",
                      "each later dividend and split, and so gives them away; leave it out");
    }
    layout.user_columns.push_back(column);
  }
  return layout;
}

class Finder {
 public:
  Finder(const Sheet& sheet, const Row& names, const KnownNames& known, Layout layout)
      : sheet_(sheet), names_(names), known_(known), layout_(std::move(layout)) {}

  // Gives roles to columns among `candidates`.
  absl::StatusOr<std::vector<Layout>> Find(std::span<const int> candidates) {
    ABSL_RETURN_IF_ERROR(FindTime(candidates));
    if (layout_[ColumnRole::kClose] == kEveryColumn) return OneForEachColumn(candidates);
    for (const ColumnRole role :
         {ColumnRole::kSymbol, ColumnRole::kOpen, ColumnRole::kHigh, ColumnRole::kLow,
          ColumnRole::kClose, ColumnRole::kAdjusted, ColumnRole::kVolume}) {
      if (layout_[role] >= 0) continue;
      ABSL_RETURN_IF_ERROR(FindByName(role, candidates));
    }
    for (const ColumnRole role :
         {ColumnRole::kSplit, ColumnRole::kDividend, ColumnRole::kFactor, ColumnRole::kReturn}) {
      // Outside CRSP's layout, a column of returns is something that the user worked out.
      const int close = layout_[ColumnRole::kClose];
      if (layout_[role] >= 0 ||
          (role == ColumnRole::kReturn && (close < 0 || !IsCrspPrice(names_[close]))))
        continue;
      ABSL_RETURN_IF_ERROR(FindByName(role, candidates));
    }
    if (layout_[ColumnRole::kClose] < 0 && layout_[ColumnRole::kAdjusted] >= 0) {
      // Without the quoted close, the other prices cannot be brought to the adjusted one's scale.
      std::swap(layout_[ColumnRole::kClose], layout_[ColumnRole::kAdjusted]);
      for (const ColumnRole role :
           {ColumnRole::kOpen, ColumnRole::kHigh, ColumnRole::kLow, ColumnRole::kSplit,
            ColumnRole::kDividend, ColumnRole::kFactor, ColumnRole::kReturn}) {
        layout_[role] = -1;
      }
    }
    if (layout_[ColumnRole::kClose] < 0) FindByPlace(candidates);
    if (layout_[ColumnRole::kClose] < 0) return NotFound(ColumnRole::kClose);
    return std::vector{layout_};
  }

 private:
  bool Free(int column) const { return std::ranges::count(layout_.columns, column) == 0; }

  bool IsUsers(int column) const { return std::ranges::count(layout_.user_columns, column) > 0; }

  absl::Status NotFound(ColumnRole role) const {
    return BadInput(
        "cannot tell which column holds the ", NameOf(role), ", among ",
        absl::StrJoin(names_, ", "), "; name it with --set data.columns=", NameOf(role),
        "=NAME (or its number)",
        role == ColumnRole::kClose ? ", or 'close=*' if each column is a symbol's" : "");
  }

  // The columns of numbers that have no use yet.
  std::vector<int> SpareNumbers(std::span<const int> candidates) const {
    std::vector<int> spare;
    for (const int column : candidates) {
      const bool index = column < layout_[ColumnRole::kTime] && CountsRows(column);
      if (Free(column) && !index && !IsUsers(column) &&
          Mostly(sheet_.columns[column], LooksLikeNumber)) {
        spare.push_back(column);
      }
    }
    return spare;
  }

  absl::StatusOr<std::vector<Layout>> OneForEachColumn(std::span<const int> candidates) const {
    std::vector<Layout> layouts;
    for (const int column : SpareNumbers(candidates)) {
      Layout& layout = layouts.emplace_back(layout_);
      layout[ColumnRole::kClose] = column;
      if (layout.ticker.empty()) layout.ticker = names_[column];
    }
    if (layouts.empty()) return BadInput("data.columns has close=*, but no column holds prices");
    return layouts;
  }

  // The cells count for more than the name: "Time" may be a date, and "Price" heads yfinance's.
  absl::Status FindTime(std::span<const int> candidates) {
    const auto rank = [&](int column) {
      const std::optional<KnownName>& known = known_[column];
      return known && known->role <= ColumnRole::kClock ? known->rank : -1;
    };
    constexpr int kUnusable = 1000;
    int best = layout_[ColumnRole::kTime] < 0 ? kUnusable : 0;
    for (const int column : candidates) {
      const Cells& cells = sheet_.columns[column];
      const bool named = rank(column) >= 0;
      int score = kUnusable;
      if (Mostly(cells, LooksLikeTime)) {
        if (named) score = 1 + rank(column);
        if (!named && (HoldsDates(cells) || !known_[column])) score = HoldsDates(cells) ? 200 : 250;
      } else if (named) {
        score = 300 + rank(column);
      }
      if (score < best) layout_[ColumnRole::kTime] = column;
      best = std::min(best, score);
    }
    if (InParts()) {
      return BadInput("the year and the month have a column each; join the date's parts into one");
    }
    if (layout_[ColumnRole::kTime] < 0) return NotFound(ColumnRole::kTime);
    // Beside whole time stamps, a column of hours is derived from them, and would cut the minutes.
    const bool stamped = HasTimesOfDay(sheet_.columns[layout_[ColumnRole::kTime]]);
    for (const int column : candidates) {
      if (stamped || layout_[ColumnRole::kClock] >= 0) break;
      const bool named = rank(column) >= 0 && !absl::EqualsIgnoreCase(names_[column], "day");
      if (Free(column) && (named || column == layout_[ColumnRole::kTime] + 1) &&
          HoldsClocks(sheet_.columns[column], named)) {
        layout_[ColumnRole::kClock] = column;
      }
    }
    return absl::OkStatus();
  }

  absl::Status FindByName(ColumnRole role, std::span<const int> candidates) {
    std::vector<std::pair<int, int>> ranked;
    for (const int column : candidates) {
      const std::optional<KnownName>& known = known_[column];
      if (!Free(column) || !known || known->role != role) continue;
      if ((known->rank == kAmongOtherWords || role == ColumnRole::kFactor) && IsUsers(column))
        continue;
      // MetaTrader leaves <VOL> at 0 and fills <TICKVOL>.
      const bool unused = role == ColumnRole::kVolume &&
                          Mostly(sheet_.columns[column], [](auto cell) { return cell == "0"; });
      ranked.emplace_back(known->rank + (unused ? 1000 : 0), column);
    }
    if (ranked.empty()) return absl::OkStatus();
    std::ranges::sort(ranked);
    if (role < ColumnRole::kVolume && ranked.size() > 1 && ranked[0].first == ranked[1].first &&
        !Alike(sheet_.columns[ranked[0].second], sheet_.columns[ranked[1].second])) {
      return NotFound(role);
    }
    layout_[role] = ranked.front().second;
    return absl::OkStatus();
  }

  // A lone column of numbers is the close. Without names, four or more are open, high, low, close
  // and volume, provided that the highs and lows bear it out.
  void FindByPlace(std::span<const int> candidates) {
    std::vector<int> numeric = SpareNumbers(candidates);
    std::erase_if(numeric, [&](int column) { return IsDecoy(names_[column]); });
    // A LOW with no high is a retailer's ticker, and no sign of what the other column holds.
    if ((layout_[ColumnRole::kLow] < 0) != (layout_[ColumnRole::kHigh] < 0)) return;
    if (numeric.size() == 1) layout_[ColumnRole::kClose] = numeric.front();
    if (numeric.size() < 4 || layout_[ColumnRole::kOpen] >= 0 || !InBarOrder(numeric)) return;
    // Names that are not known may be tickers, or the same prices in another order.
    if (!Nameless(std::span(numeric).first(4))) return;
    constexpr std::array kOrder = {ColumnRole::kOpen, ColumnRole::kHigh, ColumnRole::kLow,
                                   ColumnRole::kClose, ColumnRole::kVolume};
    for (size_t i = 0; i < std::min(kOrder.size(), numeric.size()); ++i) {
      layout_[kOrder[i]] = numeric[i];
    }
  }

  // Whether the names stop short, as a title does, or only count: V2, V3 or Column2, Column3.
  bool Nameless(std::span<const int> columns) const {
    if (names_[columns.back()] == PlaceName(columns.back())) return true;
    const std::string& first = names_[columns.front()];
    const std::string stem = first.substr(0, first.find_last_not_of("0123456789") + 1);
    int64_t number = 0;
    if (!absl::SimpleAtoi(first.substr(stem.size()), &number)) return false;
    if (number > std::ssize(names_)) return false;
    return std::ranges::all_of(columns, [&](int i) {
      return names_[i] == absl::StrCat(stem, number + i - columns.front());
    });
  }

  // Whether there is a year and a month, and no better time than a day's number.
  bool InParts() const {
    const auto is_named = [](std::string_view wanted) {
      return [wanted](const std::string& name) { return absl::EqualsIgnoreCase(name, wanted); };
    };
    const int time = layout_[ColumnRole::kTime];
    return std::ranges::any_of(names_, is_named("year")) &&
           std::ranges::any_of(names_, is_named("month")) &&
           (time < 0 || Mostly(sheet_.columns[time], [](auto cell) { return cell.size() <= 2; }));
  }

  double Sample(int column, int row) const {
    return ParseUnderEitherMark(sheet_.columns[column][row]).value_or(0);
  }

  bool CountsRows(int column) const {
    return sheet_.rows() > 2 && std::abs(Sample(column, 1) - Sample(column, 0)) == 1 &&
           std::abs(Sample(column, 2) - Sample(column, 0)) == 2;
  }

  bool InBarOrder(const std::vector<int>& columns) const {
    const int rows = std::min(sheet_.rows(), kRowsSampled);
    int wrong = 0;
    for (int row = 0; row < rows; ++row) {
      const double open = Sample(columns[0], row);
      const double close = Sample(columns[3], row);
      if (Sample(columns[1], row) < std::max(open, close) ||
          Sample(columns[2], row) > std::min(open, close)) {
        ++wrong;
      }
    }
    return wrong * 10 <= rows;
  }

  const Sheet& sheet_;
  const Row& names_;
  const KnownNames& known_;
  Layout layout_;
};

}  // namespace

absl::StatusOr<std::vector<Layout>> FindLayouts(const Sheet& sheet, const Settings& settings) {
  const auto [names, tickers] = FindTickers(sheet, ColumnNames(sheet));
  if (const Row given = GivenNames(sheet); CountKnownNames(given) >= 2) {
    // Decimal commas that are not quoted, for one, would shift every column after them.
    for (size_t extra = given.size(); extra < names.size(); ++extra) {
      if (Mostly(sheet.columns[extra], [](auto) { return true; })) {
        return BadInput(sheet.Line(0), " has ", names.size(), " cells under ", given.size(),
                        " column names; numbers that contain the delimiter must be in quotes");
      }
    }
  }

  std::map<std::string, std::vector<int>> by_ticker;
  for (int column = 0; column < std::ssize(names); ++column) {
    by_ticker[tickers[column]].push_back(column);
  }
  const KnownNames known = LookUpNames(names);
  std::vector<int> shared;
  if (by_ticker.size() > 1) {
    shared = std::move(by_ticker[""]);
    by_ticker.erase("");
  }
  std::vector<Layout> layouts;
  for (auto& [ticker, columns] : by_ticker) {
    columns.insert(columns.end(), shared.begin(), shared.end());
    ABSL_ASSIGN_OR_RETURN(Layout given, ApplySettings(names, columns, settings));
    given.ticker = ticker;
    ABSL_ASSIGN_OR_RETURN(const auto found, Finder(sheet, names, known, given).Find(columns));
    layouts.insert(layouts.end(), found.begin(), found.end());
  }
  for (Layout& layout : layouts) {
    for (size_t role = 0; role < kRoles; ++role) {
      if (layout.columns[role] >= 0) layout.names[role] = names[layout.columns[role]];
    }
  }
  return layouts;
}

absl::StatusOr<int> FindColumn(const Sheet& sheet, std::string_view wanted,
                               std::string_view setting) {
  std::vector<int> all(sheet.columns.size());
  std::iota(all.begin(), all.end(), 0);
  return FindNamed(ColumnNames(sheet), all, wanted, setting);
}

}  // namespace apex
