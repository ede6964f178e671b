// The tables of a test: equity.csv, trades.csv and votes.csv, and with several symbols
// symbol_equity.csv too.
#pragma once

#include <filesystem>
#include <string>

#include "evaluation/backtest/ledger.h"

namespace apex {

// `votes` has a table for each sleeve, and is empty where nothing voted.
absl::Status WriteCsvFiles(const std::filesystem::path& folder, const Portfolio& portfolio,
                           const Book& strategy, const Book& buy_and_hold, const Strings& votes);

inline constexpr std::string_view kEquityHeader = "time,target,position,equity,buy_and_hold\n";
inline constexpr std::string_view kTradesHeader =
    "entry_time,exit_time,side,units,entry_price,exit_price,costs,profit\n";

// A user's text as a cell that a spreadsheet will not take for a formula.
std::string CsvCell(std::string_view text);

// Builds the rows of a table, a cell at a time.
class CsvRows {
 public:
  // Every row starts with `prefix`.
  explicit CsvRows(std::string prefix = "") : prefix_(std::move(prefix)) {}

  CsvRows& Start(std::string_view first_cell);
  CsvRows& Text(std::string_view cell);
  // The shortest text that reads back as the same number.
  CsvRows& Exact(double value);
  CsvRows& Rounded(double value, int digits);
  void End() { text_ += '\n'; }

  std::string& text() { return text_; }

 private:
  std::string prefix_;
  std::string text_;
  double last_exact_ = 0;  // A position is held for many rows, and is worded only once.
  std::string last_digits_;
};

// Each adds one row under the header of its name.
void AddEquityRow(std::string_view time, double target, double position, double equity,
                  double buy_and_hold, CsvRows& rows);
void AddTradeRow(const Bars& bars, const Trade& trade, CsvRows& rows);

}  // namespace apex
