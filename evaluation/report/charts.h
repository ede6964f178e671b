// The series that the report draws, thinned so that the page's size does not grow with the test.
#pragma once

#include <vector>

#include "evaluation/backtest/measures.h"
#include "evaluation/backtest/portfolio.h"
#include "evaluation/report/summary.h"

namespace apex {

// Symbols whose prices and trades are drawn.
inline constexpr size_t kChartedSymbols = 20;

// The strategy's book comes first, then buy-and-hold's.
Json ChartData(const Portfolio& portfolio, const std::vector<Book>& books,
               const Yardstick& yardstick);

}  // namespace apex
