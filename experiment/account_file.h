// What a user's account holds, from a small file of CSV or JSON. docs/models.md has the layouts.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"

namespace apex {

struct AccountFile {
  struct Line {
    std::string symbol;
    double units = 0;  // Negative for a short.
    std::optional<double> entry_price;
  };

  double cash = 0;
  std::vector<Line> holdings;
};

absl::StatusOr<AccountFile> ReadAccountFile(const std::filesystem::path& path);

}  // namespace apex
