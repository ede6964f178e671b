#include "market/trading/terms.h"

#include <algorithm>
#include <cmath>

#include "market/features/features.h"
#include "market/features/series.h"
#include "market/trading/account.h"

namespace apex {
namespace {

const std::vector<double>& ColumnNamed(const Bars& bars, const std::string& name) {
  return std::ranges::find(bars.user_columns, name, &UserColumn::name)->values;
}

// A bar without a spread has the one before it. Bars before the first spread have that one.
absl::StatusOr<std::vector<double>> HalfSpreads(const Bars& bars, const Settings& settings) {
  constexpr double kWidest = 0.2;  // Of the price.
  std::vector<double> spreads = ColumnNamed(bars, settings.market_spread_column);
  const auto first = std::ranges::find_if(spreads, [](double x) { return !std::isnan(x); });
  if (first == spreads.end()) return BadInput("market.spread_column names a column with no number");
  double latest = *first;
  for (int row = 0; row < bars.size(); ++row) {
    if (!std::isnan(spreads[row])) latest = spreads[row];
    const double spread = latest * settings.market_spread_unit;
    if (spread < 0 || (settings.market_point_value == 0 && spread > kWidest * bars.close[row])) {
      return BadInput("the spread on ", bars.Label(row), " is ", spread, ", and the close ",
                      bars.close[row], ". A spread is the ask less the bid; if the column counts ",
                      "points, give a point's size in market.spread_unit");
    }
    spreads[row] = spread / 2;
  }
  return spreads;
}

// A bar without a rate pays nothing.
absl::StatusOr<std::vector<double>> FundingRates(const Bars& bars, const Settings& settings) {
  constexpr double kHighest = 0.1;
  std::vector<double> rates = ColumnNamed(bars, settings.market_funding_column);
  for (int row = 0; row < bars.size(); ++row) {
    if (std::isnan(rates[row])) rates[row] = 0;
    if (std::abs(rates[row]) > kHighest) {
      return BadInput("the funding rate on ", bars.Label(row), " is ", rates[row],
                      ". It must be the share that is paid for that one bar, so 0.01% is 0.0001");
    }
  }
  return rates;
}

}  // namespace

std::vector<double> FullSizes(const Bars& bars, const Settings& settings) {
  constexpr int kFewestReturns = 20;
  const int window = settings.sizing_window;
  const double limit = Rules(settings).max_leverage;
  std::vector<double> squares = LogReturns(bars);
  for (double& value : squares) value *= value;
  const TrailingSums sums(squares);

  std::vector<double> sizes(bars.size());
  int year_ago = 0;
  for (int row = std::min(window, kFewestReturns); row < bars.size(); ++row) {
    // Bars are counted over the last year, because a short window has a varying share of weekends.
    const auto years_since = [&](int first) {
      return static_cast<double>(bars.time[row] - bars.time[first]) / kYear;
    };
    while (year_ago + 1 < row && years_since(year_ago + 1) >= 1) ++year_ago;
    const double variance =
        sums.Over(window, row) / std::min(window, row) * (row - year_ago) / years_since(year_ago);
    if (variance > 1e-12)
      sizes[row] = std::min(settings.sizing_volatility / std::sqrt(variance), limit);
  }
  return sizes;
}

absl::Status AddTerms(const Bars& bars, const Settings& settings, Prices& prices) {
  if (settings.sizing_volatility > 0) prices.size = FullSizes(bars, settings);
  if (!settings.market_spread_column.empty()) {
    ABSL_ASSIGN_OR_RETURN(prices.half_spread, HalfSpreads(bars, settings));
  }
  if (!settings.market_funding_column.empty()) {
    ABSL_ASSIGN_OR_RETURN(prices.funding, FundingRates(bars, settings));
  }
  if (settings.market_borrow_rate == 0 && settings.market_cash_rate == 0 &&
      prices.funding.empty()) {
    return absl::OkStatus();
  }
  std::vector<double> years(bars.size());
  for (int row = 1; row < bars.size(); ++row) {
    years[row] =
        static_cast<double>(std::max<Time>(0, bars.time[row] - bars.time[row - 1])) / kYear;
  }
  prices.years = std::move(years);
  return absl::OkStatus();
}

}  // namespace apex
