#include "evaluation/positions/user_positions.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "common/text.h"
#include "market/reader/time_column.h"
#include "market/trading/action_space.h"

namespace apex {
namespace {

// The market of each column of the table.
absl::StatusOr<std::vector<int>> MatchSymbols(const PositionTable& table,
                                              const Universe& universe) {
  const bool lone = table.columns.size() == 1;
  const std::string& first = table.columns.front().symbol;
  if (lone && !universe.several() &&
      (first.empty() || universe.markets[0].bars.symbol.empty() || first.starts_with("column "))) {
    return std::vector{0};
  }
  if (lone && first.empty()) {
    return BadInput("the prices have ", universe.markets.size(),
                    " symbols, and the positions name none. Add a column ",
                    "called symbol, or give each symbol a column",
                    table.is_a_record ? "; a run has that in symbol_equity.csv" : "");
  }

  absl::flat_hash_map<std::string, int> places;
  Strings priced;
  for (const Market& market : universe.markets) {
    places[absl::AsciiStrToLower(market.bars.symbol)] = static_cast<int>(priced.size());
    priced.push_back(market.bars.symbol.empty() ? "one without a name" : market.bars.symbol);
  }
  std::vector<int> markets;
  std::set<int> taken;
  Strings unknown;
  for (const PositionTable::Column& column : table.columns) {
    const auto place = places.find(absl::AsciiStrToLower(column.symbol));
    if (place == places.end()) {
      unknown.push_back(column.symbol);
    } else if (!taken.insert(markets.emplace_back(place->second)).second) {
      return BadInput(column.symbol, " has two columns of positions, or is spelled in two ways");
    }
  }
  if (unknown.empty()) return markets;
  return BadInput("there are positions in ", Listed(unknown), ", but no prices. The prices have ",
                  Listed(priced));
}

// The date of each row of the table, or -1 for a blank line.
absl::StatusOr<std::vector<int>> MatchTimes(const PositionTable& table, const Universe& universe) {
  const Bars& calendar = universe.calendar;
  const bool by_day = IsDailyOrLonger(universe.markets[0].file_interval) ||
                      !ActionSpace(universe.settings()).carries_positions();
  const auto key = [&](Time time) { return by_day ? FloorTo(time, kDay) : time; };
  const auto has_clock = [](Time time) { return time != kNoTime && TimeOfDay(time) != 0; };
  if (!by_day && table.times.size() > 1 && std::ranges::none_of(table.times, has_clock)) {
    return BadInput("the positions have dates alone, but the bars are ",
                    FormatInterval(universe.markets[0].file_interval),
                    " apart. Give each position the time of the last bar that it has seen");
  }

  std::vector<int> dates(table.times.size(), -1);
  std::set<Time> unknown;
  int date = 0;
  for (size_t row = 0; row < dates.size(); ++row) {
    if (table.times[row] == kNoTime) continue;
    const Time time = key(table.times[row]);
    const auto is_at = [&](int at) {
      return at < calendar.size() && key(calendar.time[at]) == time;
    };
    // Rows mostly come in order. That also tells apart the two bars of an hour that is repeated.
    if (row > 0 && is_at(date + 1)) {
      ++date;
    } else if (!is_at(date)) {
      date = calendar.RowAt(time);
    }
    if (!is_at(date)) unknown.insert(time);
    dates[row] = date;
  }
  if (unknown.empty()) return dates;
  Strings names;
  std::ranges::transform(unknown, std::back_inserter(names), FormatTime);
  return BadInput("the prices have no bar at ", Listed(names), ". They run from ",
                  Describe(calendar, calendar.all()),
                  ". Give each position the time of the last bar that it has seen");
}

// Turns one column's entries into a target for each of its market's rows.
class ColumnMatcher {
 public:
  ColumnMatcher(const PositionTable& table, const Universe& universe, std::vector<int> dates)
      : table_(table),
        universe_(universe),
        dates_(std::move(dates)),
        listed_(universe.calendar.size()) {
    // Empty rows before the first position are a rolling window's warm-up.
    int first = universe.calendar.size();
    for (const PositionTable::Column& column : table.columns) {
      for (const auto& entry : column.entries) first = std::min(first, dates_[entry.row]);
    }
    for (const int date : dates_) {
      if (date >= first) listed_[date] = 1;
    }
    missing_ = universe.settings().data_missing_positions;
    const auto is_flat = [](const PositionTable::Entry& entry) { return entry.position == 0; };
    const auto writes_an_exit = [&](const PositionTable::Column& column) {
      const auto held = std::ranges::find_if_not(column.entries, is_flat);
      return std::any_of(held, column.entries.end(), is_flat);
    };
    if (!missing_ && std::ranges::any_of(table.columns, writes_an_exit))
      missing_ = MissingPosition::kHold;
  }

  Span Dates() const {
    const auto begin = std::ranges::find(listed_, 1);
    const auto end = std::ranges::find(std::views::reverse(listed_), 1).base();
    const bool complete = end - begin > 1 && std::find(begin, end, 0) == end;
    return {static_cast<int>(begin - listed_.begin()),
            static_cast<int>((complete ? end : listed_.end()) - listed_.begin())};
  }

  absl::Status Match(const PositionTable::Column& column, const Market& market,
                     std::vector<double>& targets) {
    std::vector<double> by_date(listed_.size(), NAN);
    for (const auto& [row, position] : column.entries) {
      double& own = by_date[dates_[row]];
      if (!std::isnan(own) && own != position) {
        return BadInput(table_.Line(row), ": ", FormatTime(table_.times[row]),
                        " has another position on an earlier line");
      }
      own = position;
    }

    const std::vector<int> dates = universe_.DatesOf(market, market.bars.all(), 0);
    double latest = 0;
    bool unpriced = false;
    for (int date = 0, row = 0; date < std::ssize(by_date); ++date) {
      const bool has_bar = row < market.bars.size() && dates[row] == date;
      if (!std::isnan(by_date[date])) {
        unpriced |= !has_bar && by_date[date] != latest && by_date[date] != 0;
        latest = by_date[date];
      } else if (listed_[date] == 1 && has_bar && latest != 0) {
        if (!missing_) return Ambiguous(market, date);
        if (missing_ == MissingPosition::kFlat) latest = 0;
      }
      for (; row < market.bars.size() && dates[row] == date; ++row) targets[row] = latest;
    }
    if (unpriced) unpriced_.push_back(market.bars.symbol);
    return absl::OkStatus();
  }

  const Strings& unpriced() const { return unpriced_; }

 private:
  absl::Status Ambiguous(const Market& market, int date) const {
    return BadInput(universe_.several() ? market.bars.symbol : "the market",
                    " is held, but has no position on ", universe_.calendar.Label(date),
                    ", which the file lists. If that means no change, use ",
                    "--set data.missing_positions=hold; if it means none is held, use --set "
                    "data.missing_positions=flat");
  }

  const PositionTable& table_;
  const Universe& universe_;
  std::vector<int> dates_;      // For each row of the table.
  std::vector<int8_t> listed_;  // For each date.
  std::optional<MissingPosition> missing_;
  Strings unpriced_;
};

// Percentages and counts of units are the usual mistakes.
absl::Status CheckSizes(const PositionTable& table, const Settings& settings) {
  constexpr double kLargest = 10;
  if (settings.market_point_value > 0 || settings.sizing_max_leverage) return absl::OkStatus();
  for (const PositionTable::Column& column : table.columns) {
    for (const auto& [row, position] : column.entries) {
      if (std::abs(position) <= kLargest) continue;
      return BadInput(table.Line(row), ": a position of ", position,
                      " is that many times the whole account. ",
                      "A position is a share of the equity, so half of it is 0.5. If such leverage "
                      "is meant, set sizing.max_leverage");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<UserPositions> MatchPositions(const PositionTable& table, const Universe& universe) {
  if (std::ranges::all_of(table.columns, [](auto& column) { return column.entries.empty(); })) {
    return BadInput("no row has both a time and a position");
  }
  ABSL_RETURN_IF_ERROR(CheckSizes(table, universe.settings()));
  ABSL_ASSIGN_OR_RETURN(const std::vector<int> markets, MatchSymbols(table, universe));
  ABSL_ASSIGN_OR_RETURN(std::vector<int> dates, MatchTimes(table, universe));
  ColumnMatcher matcher(table, universe, std::move(dates));

  UserPositions positions{{}, matcher.Dates(), {}, {}};
  Strings unlisted;
  for (const Market& market : universe.markets) {
    const auto column = std::ranges::find(markets, std::ssize(positions.targets)) - markets.begin();
    std::vector<double>& targets = positions.targets.emplace_back(market.bars.size());
    int& first = positions.first_rows.emplace_back(market.bars.size());
    if (column == std::ssize(markets)) {
      unlisted.push_back(market.bars.symbol);
      continue;
    }
    ABSL_RETURN_IF_ERROR(matcher.Match(table.columns[column], market, targets));
    if (!table.is_a_record || table.columns[column].entries.empty()) continue;
    first = market.bars.RowAt(table.times[table.columns[column].entries.front().row]);
    // An intraday run decided on its first day before its record begins.
    if (first > 0) targets[first - 1] = table.first_held[column];
  }
  if (!table.is_a_record) {
    const int lead = ActionSpace(universe.settings()).lead_rows();
    positions.dates = {positions.dates.begin + lead,
                       std::min(positions.dates.end + lead, universe.calendar.size())};
    if (!unlisted.empty())
      positions.remarks.push_back("no positions are given for " + Listed(unlisted));
  }
  if (!matcher.unpriced().empty()) {
    positions.remarks.push_back(absl::StrCat("positions change on dates without a bar in ",
                                             Listed(matcher.unpriced()),
                                             "; they are decided at the next bar's close"));
  }
  return positions;
}

Strategy StrategyOf(const UserPositions& positions, const Portfolio& portfolio,
                    Strategy::Kind kind) {
  const auto target = [&](size_t sleeve, int row) {
    return row < 0 ? 0
                   : positions.targets[portfolio.sleeves[sleeve].market -
                                       portfolio.universe->markets.data()][row];
  };
  return {target, kind};
}

}  // namespace apex
