// Reads text as a price file, for the tests of the reader.
#pragma once

#include "market/reader/price_file.h"
#include "tests/support/fixtures.h"

namespace apex {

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
