// Arrays of plain values in a protobuf `bytes` field.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

namespace apex {

template <typename Array>
std::string_view BytesOf(const Array& values) {
  return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

template <typename Array>
std::string Pack(const Array& values) {
  return std::string(BytesOf(values));
}

template <typename T>
absl::StatusOr<std::vector<T>> Unpack(std::string_view bytes, size_t count) {
  if (bytes.size() != count * sizeof(T)) {
    return absl::DataLossError(
        absl::StrCat("an array has ", bytes.size(), " bytes in place of ", count * sizeof(T)));
  }
  std::vector<T> values(count);
  if (count > 0) std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

template <typename T>
absl::StatusOr<std::vector<T>> Unpack(std::string_view bytes) {
  return Unpack<T>(bytes, bytes.size() / sizeof(T));
}

}  // namespace apex
