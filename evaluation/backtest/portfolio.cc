#include "evaluation/backtest/portfolio.h"

namespace apex {

absl::StatusOr<Portfolio> Portfolio::Make(const Universe& universe, Span dates,
                                          const Ints& first_rows) {
  const Settings& settings = universe.settings();
  Portfolio portfolio{&universe, dates, settings, {}};
  for (const Market& market : universe.markets) {
    Span rows = universe.TradableRows(market, dates);
    if (!first_rows.empty())
      rows.begin = std::max(rows.begin, first_rows[&market - universe.markets.data()]);
    if (rows.size() < 2) continue;
    portfolio.sleeves.push_back({&market, rows, universe.DatesOf(market, rows, dates.begin)});
  }
  if (portfolio.sleeves.empty()) {
    return BadInput("too few bars to test on: no symbol has two from ",
                    Describe(universe.calendar, dates));
  }
  // Each future trades one whole contract, so each gets the whole capital.
  if (settings.market_point_value == 0) {
    portfolio.sleeve_settings.market_capital /= static_cast<double>(portfolio.sleeves.size());
  }
  return portfolio;
}

int64_t Portfolio::rows() const {
  int64_t count = 0;
  for (const Sleeve& sleeve : sleeves) count += sleeve.rows.size();
  return count;
}

}  // namespace apex
