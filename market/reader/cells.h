// The columns of a sheet.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace apex {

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

// A column that its file stores as numbers or as instants.
struct TypedValues {
  std::vector<double> numbers;   // NaN is missing. An instant is a Time on its zone's clock.
  std::vector<int> utc_offsets;  // One for each instant; empty if these are plain numbers.
};

// One column. Any number of threads may read it.
class Cells {
 public:
  Cells() = default;
  explicit Cells(TypedValues values);

  // For a column of text, which is kept in the runs in which it was read.
  void Append(CellRun run);

  int size() const { return starts_.back(); }

  // Null for a column of text.
  const TypedValues* typed() const { return typed_ ? &typed_->values : nullptr; }

  // Typed values are written out only where this asks for them, which is seldom.
  std::string_view operator[](int row) const {
    if (typed_) return TypedText(row);
    int run = signposts_[row / kSignpostRows];
    while (row >= starts_[run + 1]) ++run;
    return runs_[run][row - starts_[run]];
  }

 private:
  static constexpr int kSignpostRows = 256;

  struct Typed {
    TypedValues values;
    std::vector<std::pair<std::once_flag, CellRun>> text;  // A run for each signpost.
  };
  std::string_view TypedText(int row) const;

  std::unique_ptr<Typed> typed_;
  std::vector<CellRun> runs_;
  std::vector<int> starts_ = {0};  // Each run's first row, and then the end.
  std::vector<int> signposts_;     // The run of every kSignpostRows-th row.
};

}  // namespace apex
