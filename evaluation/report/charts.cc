#include "evaluation/report/charts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "evaluation/report/figures.h"
#include "evaluation/statistics/statistics.h"

namespace apex {
namespace {

constexpr int kMostPoints = 25'000;       // That is over 60 years of days.
constexpr int kPointsOfSymbols = 60'000;  // All together, as are the next.
constexpr size_t kTradesOfSymbols = 5000;

Json TimesAt(const Bars& bars, int first_row, const std::vector<int>& places) {
  Json times = Json::array();
  for (const int place : places) times.push_back(bars.time[first_row + place]);
  return times;
}

// The `count` with the largest profit or loss, in no order.
std::vector<const Trade*> LargestTrades(const Track& track, size_t count) {
  std::vector<const Trade*> trades;
  trades.reserve(track.trades.size());
  for (const Trade& trade : track.trades) trades.push_back(&trade);
  if (trades.size() <= count) return trades;
  std::ranges::nth_element(trades, trades.begin() + static_cast<ptrdiff_t>(count), std::greater(),
                           [](const Trade* trade) { return std::abs(trade->profit); });
  trades.resize(count);
  return trades;
}

Json MarketChart(const Sleeve& sleeve, const Track& track, const Track& buy_and_hold,
                 size_t symbols) {
  const Bars& bars = sleeve.market->bars;
  const auto closes = std::span(bars.close).subspan(sleeve.rows.begin, sleeve.rows.size());
  const std::vector<int> places = PlacesToChart(
      {closes}, std::clamp(kPointsOfSymbols / static_cast<int>(symbols), 60, kMostPoints));
  Json chart = {{"times", TimesAt(bars, sleeve.rows.begin, places)},
                {"bars", sleeve.rows.size()},
                {"close", ValuesAt(closes, places)},
                {"trade_count", track.trades.size()},
                {"trades", Json::array()}};
  if (symbols > 1)
    chart["equity"] = {{"strategy", ValuesAt(track.equity, places)},
                       {"buy_and_hold", ValuesAt(buy_and_hold.equity, places)}};
  for (const Trade* trade :
       LargestTrades(track, std::max<size_t>(kTradesOfSymbols / symbols, 10))) {
    chart["trades"].push_back({bars.time[trade->entry_row], bars.time[trade->exit_row],
                               trade->position > 0 ? 1 : -1, trade->entry_price, trade->exit_price,
                               std::round(100 * trade->profit) / 100});
  }
  return chart;
}

// [year, month, return] for each month, or with month 0 for each year where there are over 60.
Json MonthlyReturns(const Bars& bars, const Curve& curve) {
  const Span span = curve.span;
  const bool yearly =
      static_cast<double>(bars.time[span.end - 1] - bars.time[span.begin]) > 60 * kYear;
  Json periods = Json::array();
  double before = curve.capital;
  for (int row = span.begin; row < span.end;) {
    const absl::CivilMonth month(ToCivil(bars.time[row]));
    const Time next = yearly ? ToTime(absl::CivilYear(month) + 1) : ToTime(month + 1);
    row = std::clamp(bars.RowAt(next), row + 1, span.end);
    const double equity = curve.equity[row - 1 - span.begin];
    periods.push_back(
        {month.year(), yearly ? 0 : month.month(), before > 0 ? equity / before - 1 : 0});
    before = equity;
  }
  return periods;
}

// At each row, over the `window` returns up to it.
std::vector<double> RollingSortino(const Curve& curve, const Yardstick& yardstick, int window) {
  const std::vector<double> returns = ExcessReturns(curve, yardstick);
  std::vector<double> ratios(curve.equity.size(), NAN);
  double sum = 0;
  double squared_losses = 0;
  int losses = 0;
  const auto add = [&](double value, int sign) {
    sum += sign * value;
    squared_losses += value < 0 ? sign * value * value : 0;
    losses += value < 0 ? sign : 0;
  };
  for (int i = 0; i < std::ssize(returns); ++i) {
    add(returns[i], 1);
    if (i >= window) add(returns[i - window], -1);
    if (i + 1 < window || losses == 0) continue;
    ratios[ratios.size() - returns.size() + i] =
        sum * std::sqrt(yardstick.bars_per_year / (window * squared_losses));
  }
  return ratios;
}

}  // namespace

std::vector<int> PlacesToChart(const std::vector<std::span<const double>>& series, int points) {
  const auto count = static_cast<int>(series.front().size());
  std::vector<int> places(count <= points ? count : 0);
  std::iota(places.begin(), places.end(), 0);
  if (count <= points) return places;

  // Where bars must go anyway, a few thousand points fill any screen.
  constexpr int kThinnedPoints = 8000;
  const int step =
      1 + count / (std::min(points, kThinnedPoints) / static_cast<int>(2 * series.size()));
  places = {0, count - 1};
  for (const std::span<const double> values : series) {
    for (int begin = 0; begin < count; begin += step) {
      const auto [least, most] =
          std::ranges::minmax_element(values.subspan(begin, std::min(step, count - begin)));
      places.insert(places.end(), {static_cast<int>(least - values.begin()),
                                   static_cast<int>(most - values.begin())});
    }
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

Json ValuesAt(std::span<const double> values, const std::vector<int>& places) {
  Json shown = Json::array();
  for (const int place : places) {
    const double value = values[place];
    const double scale = std::abs(value) >= 1e4 ? 1e2 : 1e6;
    shown.push_back(std::abs(value) < 1e-3 ? value : std::round(value * scale) / scale);
  }
  return shown;
}

Json ChartData(const Portfolio& portfolio, const Book& strategy, const Book& buy_and_hold,
               const NamedCurves& curves, const Yardstick& yardstick) {
  const Bars& calendar = portfolio.universe->calendar;
  const Span dates = portfolio.dates;
  // Half a year, within a quarter of the test.
  const auto window =
      static_cast<int>(std::fmax(10, std::fmin(yardstick.bars_per_year / 2, dates.size() / 4.0)));
  const std::vector<int> places =
      PlacesToChart({strategy.whole.equity, buy_and_hold.whole.equity}, kMostPoints);
  Json charts = {{"times", TimesAt(calendar, dates.begin, places)},
                 {"bars", dates.size()},
                 {"months", MonthlyReturns(calendar, strategy.whole)},
                 {"sortino_window", window}};
  for (const auto& [name, curve] : curves) charts["equity"][name] = ValuesAt(curve->equity, places);
  for (const auto& [name, curve] : std::span(curves).first(2)) {
    charts["drawdown"][name] = ValuesAt(Drawdowns(*curve), places);
    charts["sortino"][name] = ValuesAt(RollingSortino(*curve, yardstick, window), places);
  }
  for (size_t i = 0; i < portfolio.sleeves.size(); ++i) {
    charts["markets"].push_back(MarketChart(portfolio.sleeves[i], strategy.parts[i],
                                            buy_and_hold.parts[i], portfolio.sleeves.size()));
  }
  return charts;
}

TextTable TradesTable(const Portfolio& portfolio, const Book& strategy) {
  constexpr ptrdiff_t kEachEnd = 100;
  std::vector<std::pair<const Trade*, const Bars*>> trades;
  for (size_t i = 0; i < strategy.parts.size(); ++i) {
    for (const Trade& trade : strategy.parts[i].trades)
      trades.emplace_back(&trade, &portfolio.sleeves[i].market->bars);
  }
  if (trades.empty()) return {};
  const auto profit = [](const auto& each) { return each.first->profit; };
  if (std::ssize(trades) > 2 * kEachEnd) {
    std::ranges::nth_element(trades, trades.begin() + kEachEnd, std::greater(), profit);
    std::ranges::nth_element(trades.begin() + kEachEnd, trades.end() - kEachEnd, trades.end(),
                             std::greater(), profit);
    trades.erase(trades.begin() + kEachEnd, trades.end() - kEachEnd);
  }
  std::ranges::stable_sort(trades, std::greater(), profit);

  const bool several = portfolio.universe->several();
  TextTable table = {
      {"Symbol", "Entry", "Exit", "Side", "Entry price", "Exit price", "Profit", "Of the equity"}};
  for (const auto& [trade, bars] : trades) {
    table.push_back({bars->symbol, bars->Label(trade->entry_row), bars->Label(trade->exit_row),
                     trade->position > 0 ? "Long" : "Short", absl::StrCat(trade->entry_price),
                     absl::StrCat(trade->exit_price), Show(trade->profit, Unit::kMoney),
                     Show(trade->profit / trade->equity, Unit::kChange)});
  }
  for (auto& row : table) row.erase(row.begin(), row.begin() + (several ? 0 : 1));
  return table;
}

}  // namespace apex
