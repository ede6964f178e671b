// The actor process: leases a slot, then plays each request and streams the blocks to the replay
// server. When it loses either peer it gives up the lease, and asks for another.
#pragma once

#include <string>

#include "common/rpc/role_options.h"

namespace apex {

// Returns how the run ended.
absl::Status RunActor(const RoleOptions& options, const std::string& learner_address);

}  // namespace apex
