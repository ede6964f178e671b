// A workload travels as an outline and then its arrays in small pieces, so that neither end holds
// a second copy of a large table.
#pragma once

#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "common/status.h"
#include "proto/plan.pb.h"

namespace apex {

// The workload with its arrays' sizes in place of the arrays.
proto::Workload OutlineOf(const proto::Workload& workload);

// Stops, and returns false, if `send` does.
bool SendPieces(const proto::Workload& workload, absl::FunctionRef<bool(std::string_view)> send);

// `receive` gives the next piece, or an empty one once the stream has broken off. The error is then
// kUnavailable.
absl::StatusOr<std::shared_ptr<const proto::Workload>> ReceivePieces(
    proto::Workload outline, absl::FunctionRef<std::string_view()> receive);

}  // namespace apex
