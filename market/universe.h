// The symbols of a run, on one calendar. Spans are planned on the calendar, so a date is training,
// validation or test for every symbol alike.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "market/market.h"

namespace apex {

using Paths = std::vector<std::filesystem::path>;

struct Universe {
  std::vector<Market> markets;  // In the order of their symbols.

  // Every time at which some market has a row, and nothing else. Its rows are called dates.
  Bars calendar;

  Strings left_out;  // Symbols with so few bars that not even their frequency can be told.

  bool several() const { return markets.size() > 1; }

  // The rows of `market` that lie on `dates`, and not before the row `earliest`.
  Span RowsOn(const Market& market, Span dates, int earliest) const;

  // The date of each of `rows`, counted from the date `origin`.
  std::vector<int> DatesOf(const Market& market, Span rows, int origin) const;

  // The first date on which some market has the history that its features need.
  int FirstDate() const;

  // `status`, saying which symbol it is about if there are several.
  absl::Status About(const Market& market, const absl::Status& status) const;
};

// "AAPL" for data/AAPL.csv.gz
std::string NameOfFile(const std::filesystem::path& path);

// Every series in the files, by symbol. One of several that has none takes its file's name.
absl::StatusOr<std::vector<Bars>> ReadSymbols(const Paths& paths, const Settings& settings);

// See MakeMarket. Refuses series of different frequencies.
absl::StatusOr<Universe> MakeUniverse(std::vector<Bars> series, Settings& settings);

// See the one for a market. All symbols get the same fill.
std::string SettleFill(Universe& universe, Span evidence, Settings& settings);

// Refuses dates on which a market has a fault, or cannot be traded as the settings ask. With
// `features`, that covers the history which they look back on.
absl::Status CheckDates(const Universe& universe, Span dates, const Settings& settings,
                        bool features);

// Whether two usual times between bars mean one frequency. Months differ in length.
bool SameFrequency(Time a, Time b);

}  // namespace apex
