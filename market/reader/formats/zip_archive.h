// The files in a zip archive.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/status.h"

struct zip;

namespace apex {

class ZipArchive {
 public:
  // The bytes must outlive the archive. Refuses one that unpacks to more than kMaxFileBytes.
  static absl::StatusOr<ZipArchive> Open(std::string_view bytes);

  const std::vector<std::string>& names() const { return names_; }
  absl::StatusOr<std::string> Read(const std::string& name) const;

 private:
  std::shared_ptr<zip> zip_;
  std::vector<std::string> names_;
};

// Something in an archive that may be a table of prices.
struct PackedTable {
  std::string name;
  std::function<absl::StatusOr<std::string>()> unpack;  // The archive must outlive it.
};

// Its files, without folders and the hidden files that macOS adds.
std::vector<PackedTable> ArchiveTables(const ZipArchive& zip);

}  // namespace apex
