// The series that the report draws. The portfolio's have every bar, up to a limit beyond which only
// the peaks and troughs are kept, so that the page's size stays bounded.
#pragma once

#include <string>
#include <vector>

#include "common/text.h"
#include "evaluation/backtest/measures.h"
#include "evaluation/report/summary.h"

namespace apex {

// The strategy's comes first, then buy-and-hold's.
using NamedCurves = std::vector<std::pair<std::string, const Curve*>>;

Json ChartData(const Portfolio& portfolio, const Book& strategy, const Book& buy_and_hold,
               const NamedCurves& curves, const Yardstick& yardstick);

// The trades with the largest profits and losses, from the best to the worst, under headings.
TextTable TradesTable(const Portfolio& portfolio, const Book& strategy);

// The places, among values of equal length, that a chart of at most about `points` should show.
std::vector<int> PlacesToChart(const std::vector<std::span<const double>>& series, int points);

// The values at those places, with no more digits than a chart can show.
Json ValuesAt(std::span<const double> values, const std::vector<int>& places);

}  // namespace apex
