#include "common/storage/files.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "absl/cleanup/cleanup.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string LastError() { return std::generic_category().message(errno); }

}  // namespace

absl::StatusOr<std::string> ReadFile(const fs::path& path, size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return BadInput("cannot read ", path.string(), ": ", LastError());
  const auto too_large = [&] {
    return BadInput(path.string(), " is larger than the limit of ", max_bytes >> 20, " MiB");
  };
  std::error_code no_size;  // A pipe has none.
  const size_t size = fs::file_size(path, no_size);
  if (!no_size && size > max_bytes) return too_large();

  std::string contents;
  for (size_t step = no_size ? size_t{1} << 20 : size + 1; std::feof(file.get()) == 0;) {
    const size_t before = contents.size();
    contents.resize(before + step);
    contents.resize(before + std::fread(&contents[before], 1, step, file.get()));
    if (std::ferror(file.get()) != 0) {
      return BadInput("cannot read ", path.string(), ": ", LastError());
    }
    if (contents.size() > max_bytes) return too_large();
  }
  return contents;
}

absl::Status WriteFile(const fs::path& path, std::string_view contents) {
  return WriteParts(path, {contents});
}

absl::Status WriteParts(const fs::path& path, const std::vector<std::string_view>& parts,
                        const fs::path& backup) {
  const fs::path partial = fs::path(path) += ".partial";
  const File file(std::fopen(partial.c_str(), "wbe"));
  const auto write = [&](std::string_view part) {
    return part.empty() || std::fwrite(part.data(), 1, part.size(), file.get()) == part.size();
  };
  const bool synced = file && std::ranges::all_of(parts, write) && std::fflush(file.get()) == 0 &&
                      fsync(fileno(file.get())) == 0;
  if (synced && !backup.empty()) std::rename(path.c_str(), backup.c_str());  // There may be none.
  if (synced && std::rename(partial.c_str(), path.c_str()) == 0) {
    // The new name is safe from a power cut once its folder is synced, where that is possible.
    if (const File folder(std::fopen((path.parent_path() / ".").c_str(), "re")); folder) {
      fsync(fileno(folder.get()));
    }
    return absl::OkStatus();
  }
  const std::string cause = LastError();
  std::remove(partial.c_str());
  return absl::InternalError(absl::StrCat("cannot write ", path.string(), ": ", cause));
}

absl::Status AppendToFile(const fs::path& path, std::string_view contents) {
  const File file(std::fopen(path.c_str(), "abe"));
  if (file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
      std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0) {
    return absl::OkStatus();
  }
  return absl::InternalError(absl::StrCat("cannot write ", path.string(), ": ", LastError()));
}

absl::Status CheckNewFile(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error))
    return BadInput(path.string(), " already exists and is never overwritten");
  if (fs::is_directory(fs::absolute(path, error).parent_path(), error)) return absl::OkStatus();
  return BadInput("cannot write ", path.string(), ": its folder does not exist");
}

absl::Status FillOutputFolder(const fs::path& folder, absl::FunctionRef<absl::Status()> fill) {
  std::error_code error;
  const bool existed = fs::exists(folder, error);
  if (existed && !(fs::is_directory(folder, error) && fs::is_empty(folder, error))) {
    return BadInput(folder.string(),
                    " already exists and is never overwritten; choose another --out");
  }
  ABSL_RETURN_IF_ERROR(MakeFolder(folder));
  absl::Cleanup undo = [&] {
    for (const auto& entry : fs::directory_iterator(folder, error)) fs::remove(entry, error);
    if (!existed) fs::remove(folder, error);
  };
  ABSL_RETURN_IF_ERROR(fill());
  std::move(undo).Cancel();
  return absl::OkStatus();
}

absl::Status MakeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return BadInput("cannot make the folder ", folder.string(), ": ", error.message());
  return absl::OkStatus();
}

}  // namespace apex
