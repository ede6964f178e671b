// The cells of a user's file of positions, in its long or its wide layout. They are not yet matched
// with any prices.
#pragma once

#include <filesystem>
#include <vector>

#include "common/settings/settings.h"
#include "common/time.h"

namespace apex {

struct PositionTable {
  struct Entry {
    int row;  // Of the file.
    double position;
  };
  struct Column {
    std::string symbol;  // Empty if the file has one series of positions and names no symbol.
    std::vector<Entry> entries;  // In the file's order. An empty cell has none.
  };

  std::vector<Time> times;  // For each row; kNoTime for a blank line.
  int first_line = 1;
  std::vector<Column> columns;
  // Whether this is a run's own equity file. Its targets are then taken, and `first_held` has what
  // each column held on its first row.
  bool is_a_record = false;
  std::vector<double> first_held;

  std::string Line(int row) const { return absl::StrCat("line ", first_line + row); }
};

// Reads any format that prices come in.
absl::StatusOr<PositionTable> ReadPositionTable(const std::filesystem::path& path,
                                                const Settings& settings);

}  // namespace apex
