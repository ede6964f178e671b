#include "market/reader/cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "common/time.h"

namespace apex {

std::string_view Trimmed(std::string_view cell) {
  const auto plain = [](char c) { return c > '"' && absl::ascii_isascii(c); };
  if (cell.empty() || (plain(cell.front()) && plain(cell.back()))) return cell;
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  do {
    cell = absl::StripAsciiWhitespace(cell);
  } while (absl::ConsumePrefix(&cell, kNoBreakSpace) || absl::ConsumeSuffix(&cell, kNoBreakSpace));
  // Quotes that follow a blank, as in `a, "b"`, are not the CSV parser's to remove. Nor are those
  // of ="000001", which keeps a spreadsheet from dropping the zeros.
  if (cell.starts_with("=\"")) cell.remove_prefix(1);
  if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
    cell = cell.substr(1, cell.size() - 2);
  }
  return cell;
}

void CellRun::Append(std::string_view cell) {
  text_ += Trimmed(cell);
  ends_.push_back(static_cast<uint32_t>(text_.size()));
}

void CellRun::Clear() {
  text_.clear();
  ends_.resize(1);
}

void Cells::Append(CellRun run) {
  starts_.push_back(size() + run.size());
  signposts_.resize((size() + kSignpostRows - 1) / kSignpostRows, static_cast<int>(runs_.size()));
  runs_.push_back(std::move(run));
}

Cells::Cells(TypedValues values) : typed_(std::make_unique<Typed>(std::move(values))) {
  starts_.push_back(static_cast<int>(typed_->values.numbers.size()));
  typed_->text = decltype(Typed::text)(size() / kSignpostRows + 1);
}

std::string_view Cells::TypedText(int row) const {
  auto& [written, run] = typed_->text[row / kSignpostRows];
  std::call_once(written, [&] {
    std::array<char, 400> digits{};  // Enough for any double in full.
    const int first = row - row % kSignpostRows;
    for (int i = first; i < std::min(first + kSignpostRows, size()); ++i) {
      const double value = typed_->values.numbers[i];
      if (std::isnan(value)) {
        run.Append("");
      } else if (!typed_->values.utc_offsets.empty()) {
        run.Append(FormatDateTime(static_cast<Time>(value)));
      } else {
        char* start = digits.data();
        run.Append(
            {start,
             std::to_chars(start, start + digits.size(), value, std::chars_format::fixed).ptr});
      }
    }
  });
  return run[row % kSignpostRows];
}

}  // namespace apex
