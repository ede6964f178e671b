// A small record of the prices that a test ran on. It lets a later run tell that it tests the same
// market, even from another download, at another bar size or with another start of the day.
#pragma once

#include "evaluation/backtest/portfolio.h"
#include "evaluation/report/summary.h"

namespace apex {

// Some evenly spaced times of the test, and each symbol's adjusted close at those times.
Json PrintOf(const Portfolio& portfolio);

// Whether a symbol of `portfolio` moves with one in the `print`. Throws a Json::exception if that
// is no print.
bool SharesAMarket(const Portfolio& portfolio, const Json& print);

// The same for the `probes` that older summaries hold: for each symbol, times and one bar's change.
bool SharesAProbedMarket(const Portfolio& portfolio, const Json& probes);

}  // namespace apex
