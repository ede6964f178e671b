#include "market/checks/successors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/ascii.h"
#include "market/checks/moves.h"

namespace apex {
namespace {

// The latest time at which the bar after the last could come.
Time NextBarBy(const Bars& bars) {
  const Time interval = TypicalInterval(bars, {std::max(0, bars.size() - 20), bars.size()});
  return bars.time.back() + std::max(6 * kDay, 3 * interval / 2);
}

bool RunsOn(const Bars& before, const Bars& after) {
  constexpr double kUsualMoves = 5;
  constexpr double kRoll = 0.05;  // Two contracts differ by this much, however short the bars.
  const double usual = UsualMove(before.size(), before.size(), [&](int row) {
    return std::log(before.AdjustedClose(row) / before.AdjustedClose(row - 1));
  });
  return after.time.front() <= NextBarBy(before) &&
         std::abs(std::log(after.close.front() / before.close.back())) <=
             std::fmax(kUsualMoves * usual, kRoll);
}

// As ESH19 and ESM19 are.
bool AreContractsOfOneFuture(const Bars& a, const Bars& b) {
  const auto has_year = [](const Bars& bars) {
    return std::ranges::any_of(bars.symbol, absl::ascii_isdigit) &&
           absl::ascii_isalpha(bars.symbol.front());
  };
  return has_year(a) && has_year(b) && a.symbol.size() == b.symbol.size() &&
         a.symbol.substr(0, 2) == b.symbol.substr(0, 2);
}

// For each series, which are in order of their starts, the one that carries it on, or -1.
std::vector<int> FindSuccessors(const std::vector<Bars>& series) {
  const auto count = static_cast<int>(series.size());
  std::vector<int> next(count, -1);
  int in_turn = 0;
  int smooth = 0;
  for (int i = 1; i < count; ++i) {
    in_turn += series[i].time.front() > series[i - 1].time.back() ? 1 : 0;
    smooth += RunsOn(series[i - 1], series[i]) ? 1 : 0;
  }
  // If no two series overlap and most prices continue across the rolls, one wide gap does not start
  // a second instrument.
  if (in_turn == count - 1 && 2 * smooth > in_turn) {
    std::iota(next.begin(), next.end() - 1, 1);
    return next;
  }
  // Among many listings and delistings, some would fit by chance.
  constexpr int kFewListings = 20;
  const auto start = [](const Bars& bars) { return bars.time.front(); };
  const auto listings =
      series.end() - std::ranges::upper_bound(series, start(series[0]), {}, start);
  std::vector<int> suitors(count);
  for (int i = 0; i < count; ++i) {
    const Time limit = NextBarBy(series[i]);
    int found = 0;
    for (auto later = std::ranges::upper_bound(series, series[i].time.back(), {}, start);
         later != series.end() && start(*later) <= limit; ++later) {
      if ((listings > kFewListings && !AreContractsOfOneFuture(series[i], *later)) ||
          !RunsOn(series[i], *later)) {
        continue;
      }
      const auto place = static_cast<int>(later - series.begin());
      // A contract of the same future settles what the prices leave open.
      if (AreContractsOfOneFuture(series[i], *later)) {
        next[i] = place;
        break;
      }
      next[i] = ++found == 1 ? place : -1;
    }
    if (next[i] >= 0) ++suitors[next[i]];
  }
  for (int& place : next) place = place >= 0 && suitors[place] == 1 ? place : -1;
  return next;
}

void Append(const Bars& later, Bars& bars) {
  const double adjustment = bars.adjustment.back();
  const auto extend = [](auto& column, const auto& more) {
    column.insert(column.end(), more.begin(), more.end());
  };
  extend(bars.time, later.time);
  for (const auto column : kBarColumns) extend(bars.*column, later.*column);
  for (double& own : std::span(bars.adjustment).last(later.size())) own *= adjustment;
  for (size_t i = 0; i < later.user_columns.size(); ++i) {
    extend(bars.user_columns[i].values, later.user_columns[i].values);
  }
  extend(bars.faults, later.faults);
  for (const auto& [what, times] : later.applied) {
    for (const Time time : times) bars.Note(what, time);
  }
  bars.Note("changes of name or contract, joined into one series", later.time.front());
  bars.symbol = later.symbol;
  bars.ends_worthless = later.ends_worthless;
}

}  // namespace

void JoinSuccessors(std::vector<Bars>& series) {
  if (series.size() < 2) return;
  std::ranges::stable_sort(series, {}, [](const Bars& bars) { return bars.time.front(); });
  const std::vector<int> next = FindSuccessors(series);
  for (size_t first = 0; first < series.size(); ++first) {
    for (int i = next[first]; series[first].size() > 0 && i >= 0; i = next[i]) {
      Append(std::exchange(series[i], {}), series[first]);
    }
  }
  std::erase_if(series, [](const Bars& bars) { return bars.size() == 0; });
}

}  // namespace apex
