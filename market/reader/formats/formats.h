// The formats behind ReadSheet.
#pragma once

#include <arrow/result.h>

#include <string_view>

#include "market/reader/formats/decoder.h"
#include "market/reader/sheet.h"

namespace apex {

// With `lenient`, a line with an unclosed quote is emptied, and not refused.
absl::StatusOr<Sheet> SplitText(Decoder& decoder, bool lenient);

absl::StatusOr<Sheet> ReadParquet(std::string_view bytes);
absl::StatusOr<Sheet> ReadFeather(std::string_view bytes);

// JSON and workbooks become tab-separated text, so that one set of rules finds their names and
// data.
bool LooksLikeJson(std::string_view bytes);
absl::StatusOr<std::string> JsonAsText(std::string_view bytes);

// Appends `cell` without the characters that would end it.
inline void AppendCell(std::string_view cell, std::string& text) {
  for (const char c : cell) text += c == '\t' || c == '\n' || c == '\r' || c == '"' ? ' ' : c;
}

inline absl::Status UnpacksTooLarge() {
  return BadInput("it unpacks to more than the limit of ", kMaxFileBytes >> 20, " MiB");
}

// Arrow reads nothing but the user's files here, so its errors are bad input.
inline absl::Status FromArrow(const arrow::Status& status) {
  return status.ok() ? absl::OkStatus() : BadInput(status.message());
}

template <typename T>
absl::StatusOr<T> FromArrow(arrow::Result<T> result) {
  if (!result.ok()) return FromArrow(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace apex
