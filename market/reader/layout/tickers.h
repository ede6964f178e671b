// Sheets that set several instruments side by side, as yfinance does.
#pragma once

#include "market/reader/sheet.h"

namespace apex {

// One of each for every column.
struct TickerColumns {
  Row names;    // Without the ticker.
  Row tickers;  // Empty where a column belongs to all, as the date does.
};

// Tickers stand in a row of their own, or in the names: "Close_AAPL", "AAPL Close", "('Close',
// 'AAPL')".
TickerColumns FindTickers(const Sheet& sheet, const Row& names);

// Whether the row says itself that it holds tickers.
bool NamesTickers(const Row& row);

}  // namespace apex
