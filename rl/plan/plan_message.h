// A plan on the wire.
#pragma once

#include "proto/plan.pb.h"
#include "rl/plan/plan.h"

namespace apex {

proto::Plan ToProto(const Plan& plan);

// Refuses a plan with which training would read outside the table.
absl::StatusOr<Plan> FromProto(const proto::Plan& message);

}  // namespace apex
