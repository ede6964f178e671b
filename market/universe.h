// The symbols of a run, on one calendar. Spans are planned on the calendar, so a date is training,
// validation or test for every symbol alike.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "market/market.h"
#include "market/price_file.h"

namespace apex {

class Universe;

struct UniverseOptions {
  bool features = true;  // False where no agent looks at the market.

  // An auto fill turns to the next close for each symbol whose opens on these dates are not real.
  // If a model is trained, they must end before the test begins.
  std::function<absl::StatusOr<Span>(Universe&)> dates_that_settle_the_fill = nullptr;

  Strings next_close_symbols = {};  // Those for which a model has turned an auto fill already.
};

// One choice of inputs for a universe's markets. A search has several.
struct FeatureSet {
  Settings settings;                 // Resolved.
  std::vector<FeatureTable> tables;  // One for each market.
};

class Universe {
 public:
  // Refuses series of different frequencies.
  static absl::StatusOr<Universe> Make(std::vector<Bars> series, const Settings& given,
                                       const UniverseOptions& options = {});

  // The given settings with their auto values resolved. Every later step reads these.
  const Settings& settings() const { return settings_; }

  // The fill in words, with its reason.
  const std::string& fill_note() const { return fill_note_; }

  std::vector<Market> markets;  // In the order of their symbols.

  // Every time at which some market has a row, and nothing else. Its rows are called dates.
  Bars calendar;

  Strings left_out;  // Symbols with so few bars that not even their frequency can be told.

  FeatureSet features() const;
  // One of its markets, as an agent with other inputs sees it.
  MarketTable SeenWith(const FeatureSet& features, const Market& market) const {
    return {market.prices, features.tables[&market - markets.data()]};
  }

  bool several() const { return markets.size() > 1; }

  // The rows of `market` that lie on `dates`, and not before the row `earliest`.
  Span RowsOn(const Market& market, Span dates, int earliest) const;

  // The date of each of `rows`, counted from the date `origin`.
  std::vector<int> DatesOf(const Market& market, Span rows, int origin) const;

  // The first date on which some market has the history that its features need.
  int FirstDate() const;

  // Those whose auto fill has turned to the next close.
  Strings NextCloseSymbols() const;

  // The rows that a test or a validation on `dates` can trade. There are none, or at least two.
  Span TradableRows(const Market& market, Span dates) const;

  // Refuses dates on which a market has a fault, or cannot be traded as the settings ask. That
  // covers the history which the features look back on.
  absl::Status CheckDates(std::span<const Span> spans) const;

  // Adds the market's symbol to an error, if there are several symbols.
  absl::Status About(const Market& market, const absl::Status& status) const;

 private:
  std::string SettleFill(Span evidence);

  Settings settings_;
  std::string fill_note_;
  bool features_ = true;
};

// Whether two usual times between bars mean one frequency. Months differ in length.
bool SameFrequency(Time a, Time b);

}  // namespace apex
