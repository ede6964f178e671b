// From price files to bars: reads each file, and has its series checked. docs/prices.md gives the
// rules.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "market/reader/sheet_reader.h"

namespace apex {

using Paths = std::vector<std::filesystem::path>;

struct PriceFile : FileFacts {
  std::vector<Bars> series;  // Those that the settings select. None is empty.
  Strings names;             // Theirs, before any were joined.
};

// Everything but the jumps, which can be judged only once other files' series are joined on.
absl::StatusOr<PriceFile> ReadPriceFile(const std::filesystem::path& path,
                                        const Settings& settings);

// The same from a file's cells. Its messages name no file.
absl::StatusOr<PriceFile> PricesIn(const Sheet& sheet, const Settings& settings,
                                   std::string_view file_name);

// Every series in the files, by symbol. One of several that has none takes its file's name.
absl::StatusOr<std::vector<Bars>> ReadSymbols(const Paths& paths, const Settings& settings);

// Refuses settings that ask for a symbol which the files lack, or that leave none.
absl::Status CheckSelection(std::span<const PriceFile> files, const Settings& settings);

// "AAPL" for data/AAPL.csv.gz
std::string NameOfFile(const std::filesystem::path& path);

}  // namespace apex
