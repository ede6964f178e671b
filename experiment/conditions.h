// The entries of summary.json that say what a test ran on: its prices and its trading rules.
#pragma once

#include "evaluation/backtest/ledger.h"
#include "evaluation/report/summary.h"

namespace apex {

// `used` are the dates that were trained, validated or tested on.
Json DataJson(const Portfolio& portfolio, const Paths& prices, Span used);

Json MarketJson(const Portfolio& portfolio, Strategy::Kind kind, const Book& book);

}  // namespace apex
