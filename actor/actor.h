// The actor process: leases a slot, then plays each order and streams the blocks to the replay
// server.
#pragma once

#include <string>

#include "common/status.h"

namespace apex {

// Returns when the run is over.
absl::Status RunActor(const std::string& learner_address);

}  // namespace apex
