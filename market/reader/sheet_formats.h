// The formats behind ReadSheet.
#pragma once

#include <arrow/result.h>

#include <string_view>

#include "market/reader/decoder.h"
#include "market/reader/sheet.h"

namespace apex {

absl::StatusOr<Sheet> SplitText(Decoder& decoder);
absl::StatusOr<Sheet> ReadParquet(std::string_view bytes);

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
