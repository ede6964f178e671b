// Reads text as a price file, for the tests of the reader.
#pragma once

#include "common/text.h"
#include "market/checks/faults.h"
#include "market/price_file.h"
#include "tests/support/fixtures.h"

namespace apex {

// Refuses a file in which several symbols remain.
inline absl::StatusOr<Bars> ReadBars(const fs::path& path, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series, ReadSymbols({path}, settings));
  if (series.size() == 1) return std::move(series.front());
  Strings symbols;
  for (const Bars& bars : series) symbols.push_back(bars.symbol);
  return BadInput("several symbols (", Listed(symbols), ")");
}

inline absl::Status CheckFaults(const Bars& bars, Span span, int history) {
  return UsedFaults().Add(bars, span, history).Refusal({});
}

inline absl::StatusOr<Bars> Read(const std::string& text, const Strings& assignments = {}) {
  const Scratch scratch;
  return ReadBars(scratch.Write("prices.csv", text), With(assignments));
}

inline constexpr const char* kClean =
    "Date,Open,High,Low,Close,Volume\n"
    "2020-01-13,1000.5,1020,990,1010.25,1500\n"
    "2020-01-14,1011,1030,1005,1020.5,2000\n";

inline void ExpectClean(const Bars& bars, const std::string& text) {
  EXPECT_EQ(bars.time, std::vector({At("2020-01-13"), At("2020-01-14")})) << text;
  EXPECT_EQ(bars.open, std::vector({1000.5, 1011.0})) << text;
  EXPECT_EQ(bars.close, std::vector({1010.25, 1020.5})) << text;
  EXPECT_EQ(bars.volume, std::vector({1500.0, 2000.0})) << text;
}

}  // namespace apex
