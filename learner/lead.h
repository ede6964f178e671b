// The learner process: reads the prices, trains every group, tests, and writes the run folder.
#pragma once

#include <filesystem>
#include <string>

#include "common/settings.h"

namespace apex {

struct LeadOptions {
  std::filesystem::path prices;
  std::filesystem::path out;
  std::string listen;
  std::string replay;
};

absl::Status RunLead(const LeadOptions& options, const Settings& given);

}  // namespace apex
