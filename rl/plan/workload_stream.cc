#include "rl/plan/workload_stream.h"

#include "rl/schedule.h"

namespace apex {

proto::Workload OutlineOf(const proto::Workload& workload) {
  proto::Workload outline;
  *outline.mutable_plans() = workload.plans();
  for (const std::string& array : workload.arrays()) outline.add_array_sizes(array.size());
  return outline;
}

bool SendPieces(const proto::Workload& workload, absl::FunctionRef<bool(std::string_view)> send) {
  constexpr size_t kPiece = 1 << 20;
  for (const std::string_view array : workload.arrays()) {
    for (size_t first = 0; first < array.size(); first += kPiece) {
      if (!send(array.substr(first, kPiece))) return false;
    }
  }
  return true;
}

absl::StatusOr<std::shared_ptr<const proto::Workload>> ReceivePieces(
    proto::Workload outline, absl::FunctionRef<std::string_view()> receive) {
  for (const uint64_t size : outline.array_sizes()) {
    if (size > kLargestCheckpoint) return absl::DataLossError("a plan's array is too large");
    std::string& array = *outline.add_arrays();
    array.reserve(size);
    while (array.size() < size) {
      const std::string_view piece = receive();
      if (piece.empty()) return absl::UnavailableError("the plan broke off");
      array += piece;
    }
    if (array.size() > size) return absl::DataLossError("a plan's array is longer than it says");
  }
  return std::make_shared<const proto::Workload>(std::move(outline));
}

}  // namespace apex
