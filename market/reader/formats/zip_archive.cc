#include "market/reader/formats/zip_archive.h"

#include <zip.h>

#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "market/reader/formats/formats.h"

namespace apex {

absl::StatusOr<ZipArchive> ZipArchive::Open(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const absl::Cleanup forget = [&] { zip_error_fini(&error); };
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  zip_t* opened = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
  if (opened == nullptr) {
    zip_source_free(source);
    return BadInput("zip: ", zip_error_strerror(&error), "; the file may have been cut short");
  }
  ZipArchive archive;
  archive.zip_.reset(opened, zip_discard);
  uint64_t room = kMaxFileBytes;
  for (zip_int64_t i = 0; i < zip_get_num_entries(opened, 0); ++i) {
    zip_stat_t entry;
    if (zip_stat_index(opened, i, 0, &entry) != 0) return BadInput("zip: ", zip_strerror(opened));
    if (entry.size > room) return UnpacksTooLarge();
    room -= entry.size;
    archive.names_.emplace_back(entry.name);
  }
  return archive;
}

absl::StatusOr<std::string> ZipArchive::Read(const std::string& name) const {
  zip_stat_t entry;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen(zip_.get(), name.c_str(), 0), zip_fclose);
  if (!file || zip_stat(zip_.get(), name.c_str(), 0, &entry) != 0) {
    return BadInput("zip: ", zip_strerror(zip_.get()));
  }
  std::string contents(entry.size, '\0');
  char beyond = 0;  // The checksum is tested by the read that meets the end.
  if (zip_fread(file.get(), contents.data(), contents.size()) != std::ssize(contents) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    return BadInput("zip: ", zip_file_strerror(file.get()));
  }
  return contents;
}

std::vector<PackedTable> ArchiveTables(const ZipArchive& zip) {
  std::vector<PackedTable> tables;
  for (const std::string& name : zip.names()) {
    const std::string own = std::filesystem::path(name).filename();
    if (!own.empty() && own.front() != '.')
      tables.push_back({name, [&] { return zip.Read(name); }});
  }
  return tables;
}

}  // namespace apex
