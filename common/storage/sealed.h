// The envelope of every binary file: eight bytes that name its kind, the format's version, and the
// CRC-32C of that version and the body. Both numbers are 32 bits, little-endian.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/status.h"

namespace apex {

struct FileKind {
  std::string_view magic;
  std::string_view name;  // "model file"
  uint32_t version;
};

std::string HeaderFor(const FileKind& kind, std::string_view body);

// The body. Refuses, as bad input, a file that is of another kind, damaged or newer.
absl::StatusOr<std::string_view> Unseal(const FileKind& kind, std::string_view file);

absl::Status Damaged(const FileKind& kind);

// Whether `file` is intact and was written by a later release. Such a file must not be treated as
// damaged.
bool IsNewer(const FileKind& kind, std::string_view file);

}  // namespace apex
