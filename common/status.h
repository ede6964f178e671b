// Errors are absl::Status. kInvalidArgument means that the user's input or settings are at fault,
// and ends a program with exit status 2; every other error gives 1.
#pragma once

#include <system_error>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"  // IWYU pragma: export
#include "absl/status/statusor.h"       // IWYU pragma: export
#include "absl/strings/str_cat.h"

namespace apex {

inline constexpr int kExitBadInput = 2;

template <typename... Parts>
absl::Status BadInput(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

inline constexpr const char* kTooFewThreads =
    "the system allows no more threads or processes; raise `ulimit -u` or the limit on tasks, or "
    "lower train.actors";

inline absl::Status StatusOf(const std::exception& error) {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  const bool exhausted =
      system != nullptr && system->code() == std::errc::resource_unavailable_try_again;
  return absl::InternalError(exhausted ? kTooFewThreads : error.what());
}

// The same error, with "`where`: " before its message.
inline absl::Status Within(std::string_view where, const absl::Status& status) {
  return status.ok() ? status
                     : absl::Status(status.code(), absl::StrCat(where, ": ", status.message()));
}

template <typename T>
absl::StatusOr<T> Within(std::string_view where, absl::StatusOr<T> result) {
  if (!result.ok()) return Within(where, result.status());
  return result;
}

}  // namespace apex
