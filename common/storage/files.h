// Whole-file reads, and writes that leave either the old file or the complete new one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "common/status.h"

namespace apex {

// Refuses, as bad input, what is missing, is a folder, or is larger than `max_bytes`.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t max_bytes);

// Writes beside `path`, syncs, then renames.
absl::Status WriteFile(const std::filesystem::path& path, std::string_view contents);

// The same, and the old file takes the name `backup`, if one is given, once the new one is synced.
absl::Status WriteParts(const std::filesystem::path& path,
                        const std::vector<std::string_view>& parts,
                        const std::filesystem::path& backup = {});

// Adds to the end of a file, or makes it, and syncs.
absl::Status AppendToFile(const std::filesystem::path& path, std::string_view contents);

// Refuses a path that is taken, or whose folder does not exist.
absl::Status CheckNewFile(const std::filesystem::path& path);

// Makes the folder and any missing parents. It is no error if the folder exists.
absl::Status MakeFolder(const std::filesystem::path& folder);

// Makes `folder`, which must not exist or be empty, and has `fill` write a command's results into
// it. If that fails, the folder is left as it was found, so that the command can be given again.
absl::Status FillOutputFolder(const std::filesystem::path& folder,
                              absl::FunctionRef<absl::Status()> fill);

}  // namespace apex
