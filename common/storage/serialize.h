// Protobuf gives an empty string for a message over 2 GiB, which would then be stored as if it were
// whole. Every message that is stored is serialized here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/status.h"

namespace apex {

inline constexpr size_t kLargestMessage = INT32_MAX;

// `what` names the message in the error.
absl::StatusOr<std::string> Serialize(const auto& message, std::string_view what) {
  std::string bytes;
  if (message.ByteSizeLong() <= kLargestMessage && message.SerializeToString(&bytes)) return bytes;
  return absl::ResourceExhaustedError(absl::StrCat("cannot store ", what, ": it has ",
                                                   message.ByteSizeLong() >> 20,
                                                   " MiB, and the limit is 2 GiB"));
}

}  // namespace apex
