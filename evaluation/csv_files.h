// equity.csv and trades.csv. They hold only times, numbers and our own words, so no cell can be a
// spreadsheet formula.
#pragma once

#include <string>

#include "evaluation/backtest.h"

namespace apex {

std::string EquityCsv(const Bars& bars, const Track& strategy, const Track& buy_and_hold);
std::string TradesCsv(const Bars& bars, const Track& track);

}  // namespace apex
