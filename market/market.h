// A price file, made ready to trade in one style: its rows, their prices and their features.
#pragma once

#include <string>
#include <vector>

#include "common/settings/settings.h"
#include "market/bars.h"
#include "market/checks/opens.h"
#include "market/market_table.h"

namespace apex {

struct Market : MarketTable {
  // The rows that decisions are taken on: the file's bars in swing style, its days in intraday.
  Bars bars;
  std::vector<Open> opens;

  Time file_interval = 0;  // The usual time between the file's bars.
  Time last_stamp = 0;     // Of the file's last bar.

  // Intraday: the last day's bars stop well before those of a usual day.
  bool last_day_is_short = false;

  bool fills_at_next_close = false;  // In place of an auto fill.
  void FillAtNextClose() {
    fills_at_next_close = true;
    prices.entry = prices.close;
  }
};

// Gives data.day_start, features.hours, features.days and train.method their values for `file`, if
// they are auto.
absl::StatusOr<Settings> ResolveSettings(const Bars& file, Settings settings);

// Takes resolved settings. An auto market.fill means the next open, or that bar's close where its
// open is not real.
absl::StatusOr<Market> MakeMarket(Bars file, const Settings& settings);

// Why an auto fill cannot use the opens of `evidence`, or nothing if it can.
std::string WhyNotAtTheOpen(const Market& market, Span evidence);

// Refuses stale opens in intraday style, which has no other fill to turn to.
absl::Status CheckOpensToLearn(const Market& market, Span span, const Settings& settings);

// Refuses a span whose prices cannot be traded as the settings ask.
absl::Status CheckTradable(const Market& market, Span span, const Settings& settings);

}  // namespace apex
