// A file's cells as text, before any of them has a meaning.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

namespace apex {

inline constexpr size_t kMaxFileBytes = size_t{1} << 30;  // Also after decompression.
inline constexpr size_t kMaxLineBytes = size_t{1} << 18;
inline constexpr size_t kMaxColumns = size_t{1} << 15;
inline constexpr int64_t kMaxCells = int64_t{1} << 28;

// A cell without its quotes and surrounding blanks.
std::string_view Trimmed(std::string_view cell);

// A column's cells in some neighbouring rows, trimmed.
class CellRun {
 public:
  void Append(std::string_view cell);
  void Clear();
  int size() const { return static_cast<int>(ends_.size()) - 1; }
  std::string_view operator[](int row) const {
    return {text_.data() + ends_[row], ends_[row + 1] - ends_[row]};
  }

 private:
  std::string text_;
  std::vector<uint32_t> ends_ = {0};
};

// One column, kept in the runs in which it was read.
class Cells {
 public:
  void Append(CellRun run);
  int size() const { return starts_.back(); }
  std::string_view operator[](int row) const {
    int run = signposts_[row / kSignpostRows];
    while (row >= starts_[run + 1]) ++run;
    return runs_[run][row - starts_[run]];
  }

 private:
  static constexpr int kSignpostRows = 256;

  std::vector<CellRun> runs_;
  std::vector<int> starts_ = {0};  // Each run's first row, and then the end.
  std::vector<int> signposts_;     // The run of every kSignpostRows-th row.
};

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

// Reads delimited text, plain or gzipped, or Parquet. The data begins at the first row that holds
// a time and a number.
absl::StatusOr<Sheet> ReadSheet(const std::filesystem::path& path, const std::string& encoding);

// The same from a file's contents.
absl::StatusOr<Sheet> ParseSheet(std::string_view bytes, const std::string& encoding);

}  // namespace apex
