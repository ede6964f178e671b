#include "evaluation/report/charts.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "evaluation/statistics/statistics.h"

namespace apex {
namespace {

constexpr int kBuckets = 800;
constexpr size_t kMaxTrades = 1000;

void AddPoint(Json& series, const Bars& bars, int row, double value) {
  series["x"].push_back(bars.Label(row));
  series["y"].push_back(value);
}

Json EmptySeries() { return {{"x", Json::array()}, {"y", Json::array()}}; }

// Keeps the ends, and each bucket's lowest and highest point, so no peak or crash is lost.
Json Thinned(const Bars& bars, int first_row, std::span<const double> values) {
  const auto count = static_cast<int>(values.size());
  const int step = 1 + count / kBuckets;
  std::set<ptrdiff_t> kept = {0, count - 1};
  for (int begin = 0; begin < count; begin += step) {
    const auto [least, most] =
        std::ranges::minmax_element(values.subspan(begin, std::min(step, count - begin)));
    kept.insert({least - values.begin(), most - values.begin()});
  }
  Json series = EmptySeries();
  for (const ptrdiff_t i : kept) AddPoint(series, bars, first_row + static_cast<int>(i), values[i]);
  return series;
}

Json TradeMarks(const Bars& bars, const Track& track) {
  const size_t step = 1 + track.trades.size() / (kMaxTrades + 1);
  Json marks = {
      {"every", step}, {"long", EmptySeries()}, {"short", EmptySeries()}, {"exit", EmptySeries()}};
  for (size_t i = 0; i < track.trades.size(); i += step) {
    const Trade& trade = track.trades[i];
    AddPoint(marks[trade.position > 0 ? "long" : "short"], bars, trade.entry_row,
             trade.entry_price);
    AddPoint(marks["exit"], bars, trade.exit_row, trade.exit_price);
  }
  return marks;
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

Json RollingSortino(const Bars& bars, const Curve& curve, const Yardstick& yardstick, int window) {
  const std::vector<double> returns = ExcessReturns(curve, yardstick);
  const auto count = static_cast<int>(returns.size());
  Json series = EmptySeries();
  for (int end = window; end <= count; end += 1 + count / (kBuckets / 2)) {
    AddPoint(series, bars, curve.span.end - 1 - (count - end),
             Sortino(std::span(returns).subspan(end - window, window)) *
                 std::sqrt(yardstick.bars_per_year));
  }
  return series;
}

}  // namespace

Json ChartData(const Portfolio& portfolio, const std::vector<Book>& books,
               const Yardstick& yardstick) {
  const Bars& calendar = portfolio.universe->calendar;
  const Span dates = portfolio.dates;
  // Half a year, within a quarter of the test.
  const auto window =
      static_cast<int>(std::fmax(10, std::fmin(yardstick.bars_per_year / 2, dates.size() / 4.0)));
  Json charts = {{"months", MonthlyReturns(calendar, books.front().whole)},
                 {"sortino_window", window}};
  for (size_t i = 0; i < std::min(portfolio.sleeves.size(), kChartedSymbols); ++i) {
    const Bars& bars = portfolio.sleeves[i].market->bars;
    const Span rows = portfolio.sleeves[i].rows;
    charts["markets"].push_back(
        {{"price",
          Thinned(bars, rows.begin, std::span(bars.close).subspan(rows.begin, rows.size()))},
         {"trades", TradeMarks(bars, *books.front().parts[i])}});
  }
  for (const Book& book : books) {
    charts["equity"][book.name] = Thinned(calendar, dates.begin, book.whole.equity);
  }
  for (const Book& book : std::span(books).first(2)) {
    charts["drawdown"][book.name] = Thinned(calendar, dates.begin, Drawdowns(book.whole));
    charts["sortino"][book.name] = RollingSortino(calendar, book.whole, yardstick, window);
  }
  return charts;
}

}  // namespace apex
