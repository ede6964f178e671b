// Reads a price file as its vendor or a spreadsheet left it. docs/prices.md gives the rules.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "common/settings.h"
#include "market/bars.h"
#include "market/reader/sheet.h"

namespace apex {

struct PriceFile {
  std::vector<Bars> series;  // At least one, in order of first appearance. None is empty.

  // What was inferred, as pairs such as {"close", "Schlusskurs"}.
  std::vector<std::pair<std::string, std::string>> inferred;
  int rows_without_price = 0;
  int repeated_rows = 0;
  int copied_bars = 0;       // Filled in from their neighbours, and dropped.
  int impossible_opens = 0;  // Outside their bars' ranges, and taken as missing.
};

// Reads the symbol that data.symbol names, or all of them.
absl::StatusOr<PriceFile> ReadPriceFile(const std::filesystem::path& path,
                                        const Settings& settings);

// The same from a file's cells. Its messages name no file.
absl::StatusOr<PriceFile> InterpretSheet(const Sheet& sheet, const Settings& settings);

// ReadPriceFile, but it refuses a file in which several symbols remain.
absl::StatusOr<Bars> ReadBars(const std::filesystem::path& path, const Settings& settings);

}  // namespace apex
