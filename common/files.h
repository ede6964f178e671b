// Whole-file reads, and writes that leave either the old file or the complete new one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/status.h"

namespace apex {

// Refuses, as bad input, what is missing, is a folder, or is larger than `max_bytes`.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t max_bytes);

// Writes beside `path`, syncs, then renames.
absl::Status WriteFile(const std::filesystem::path& path, std::string_view contents);

// The same, and the old file takes the name `backup`, if one is given, once the new one is synced.
absl::Status WriteParts(const std::filesystem::path& path,
                        std::initializer_list<std::string_view> parts,
                        const std::filesystem::path& backup = {});

// Refuses a path that is taken, or whose folder does not exist.
absl::Status CheckNewFile(const std::filesystem::path& path);

// With the folders above it. It may exist.
absl::Status MakeFolder(const std::filesystem::path& folder);

// Makes `folder` for a command's results. It must not exist, or be empty.
absl::Status MakeOutputFolder(const std::filesystem::path& folder);

}  // namespace apex
