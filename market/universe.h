// The symbols of a run, on one calendar. Spans are planned on the calendar, so a date is training,
// validation or test for every symbol alike.
#pragma once

#include <string>
#include <vector>

#include "market/market.h"
#include "market/price_file.h"

namespace apex {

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

  // Those whose auto fill has turned to the next close.
  Strings NextCloseSymbols() const;

  // `status`, saying which symbol it is about if there are several.
  absl::Status About(const Market& market, const absl::Status& status) const;
};

// See MakeMarket. Refuses series of different frequencies.
absl::StatusOr<Universe> MakeUniverse(std::vector<Bars> series, Settings& settings);

// Turns an auto fill to the next close for each symbol whose opens on the dates of `evidence` are
// not real, and in the settings if that is every symbol. Those dates must end before the test
// begins, if a model is trained. Returns the fill in words, with its reason.
std::string SettleFill(Universe& universe, Span evidence, Settings& settings);

// Refuses dates on which a market has a fault, or cannot be traded as the settings ask. With
// `features`, that covers the history which they look back on.
absl::Status CheckDates(const Universe& universe, std::span<const Span> spans,
                        const Settings& settings, bool features);

// Whether two usual times between bars mean one frequency. Months differ in length.
bool SameFrequency(Time a, Time b);

}  // namespace apex
