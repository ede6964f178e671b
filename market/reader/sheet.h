// A file's cells, before any of them has a meaning.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/settings/settings.h"
#include "market/reader/cells.h"

namespace apex {

inline constexpr size_t kMaxFileBytes = size_t{1} << 30;  // Also after decompression.
inline constexpr size_t kMaxLineBytes = size_t{1} << 18;
inline constexpr size_t kMaxColumns = size_t{1} << 15;
inline constexpr int64_t kMaxCells = int64_t{1} << 28;

// Ends the refusal of a row that cannot be read.
inline constexpr const char* kOrDropIt =
    "; mend it, or drop such rows with --set data.accept=bad_rows";

using Row = std::vector<std::string>;

struct Sheet {
  std::vector<Row> head;  // What stands above the data: titles and column names.
  std::vector<Cells> columns;
  char delimiter = ',';
  int first_line = 1;  // Of row 0. Every later line is a row, even an empty one.

  // The number of cells in each row that has too few, or too many that are not empty.
  std::map<int, int> ragged;

  int rows() const { return columns.front().size(); }
  std::string Line(int row) const { return absl::StrCat("line ", first_line + row); }
};

// Reads any of the formats that docs/prices.md lists, which are told apart by their first bytes.
// The data begins at the first row that holds a time and a number.
absl::StatusOr<Sheet> ReadSheet(const std::filesystem::path& path, const Settings& settings);

// The same from a file's contents.
absl::StatusOr<Sheet> ParseSheet(std::string_view bytes, const Settings& settings);

}  // namespace apex
