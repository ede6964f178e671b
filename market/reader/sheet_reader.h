// Turns a sheet into a series of rows for each symbol. It judges no price.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "market/raw_series.h"
#include "market/reader/sheet.h"

namespace apex {

// What there is to say about a file, apart from its prices.
struct FileFacts {
  std::vector<std::pair<std::string, std::string>> inferred;  // Such as {"close", "Schlusskurs"}.
  DroppedRows dropped;
  Strings passed_over;     // Symbols that the settings do not select.
  Strings without_prices;  // Symbols that they select, but that have no close.
};

// In order of first appearance. None is empty. A series with no symbol is selected by `file_name`.
absl::StatusOr<std::vector<RawSeries>> InterpretSheet(const Sheet& sheet, const Settings& settings,
                                                      std::string_view file_name, FileFacts& facts);

}  // namespace apex
