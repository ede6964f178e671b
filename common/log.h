// Logging is Abseil's ABSL_LOG, whose names LibTorch's headers leave alone.
#pragma once

#include <filesystem>

#include "absl/log/absl_log.h"  // IWYU pragma: export
#include "common/status.h"

namespace apex {

// Tells the user on standard error, and the log too if that is a file.
void Warn(std::string_view message);

// From now on the log goes to `file`, and no longer to standard error.
absl::Status LogToFile(const std::filesystem::path& file);

}  // namespace apex
