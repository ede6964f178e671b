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

// One column. Cells have no quotes or surrounding blanks.
class Cells {
 public:
  void Append(std::string_view cell);
  int size() const { return static_cast<int>(ends_.size()) - 1; }
  std::string_view operator[](int row) const {
    return {text_.data() + ends_[row], ends_[row + 1] - ends_[row]};
  }

 private:
  std::string text_;
  std::vector<uint32_t> ends_ = {0};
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

}  // namespace apex
