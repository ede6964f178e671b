// A further learner: it takes groups from the lead's queue, and needs no disk.
#pragma once

#include <string>

#include "learner/service/learner_server.h"

namespace apex {

// Returns how the run ended.
absl::Status RunJoiner(const StationOptions& options, const std::string& lead_address);

}  // namespace apex
