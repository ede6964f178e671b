// A workload on the wire.
#pragma once

#include "proto/plan.pb.h"
#include "rl/plan/workload.h"

namespace apex {

proto::Workload ToProto(const Workload& workload);

// The plans' tables stay in the message, which they keep alive. Refuses a plan with which training
// would read outside its table.
absl::StatusOr<Workload> FromProto(const std::shared_ptr<const proto::Workload>& message);

}  // namespace apex
