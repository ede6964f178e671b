// The tables of a test: equity.csv, trades.csv and votes.csv, and with several symbols
// symbol_equity.csv too.
#pragma once

#include <filesystem>

#include "evaluation/backtest/measures.h"
#include "evaluation/backtest/portfolio.h"

namespace apex {

// There is no votes.csv where nothing voted.
absl::Status WriteCsvFiles(const std::filesystem::path& folder, const Portfolio& portfolio,
                           const std::vector<TestRecord>& records, const Book& strategy,
                           const Book& buy_and_hold);

// A user's text as a cell that a spreadsheet will not take for a formula.
std::string CsvCell(std::string_view text);

}  // namespace apex
