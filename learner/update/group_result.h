// What a finished group leaves, and its form on the wire and on disk.
#pragma once

#include <vector>

#include "learner/update/snapshots.h"
#include "proto/checkpoint.pb.h"

namespace apex {

using AgentRecords = google::protobuf::RepeatedPtrField<proto::AgentRecord>;
using ActorReports = google::protobuf::RepeatedPtrField<proto::ActorReport>;

AgentRecords RecordsOf(const std::vector<TrainedAgent>& agents);

// Refuses records that are not those of `group` after this many epochs.
absl::StatusOr<std::vector<TrainedAgent>> AgentsOf(const AgentRecords& records, const Plan& plan,
                                                   const Group& group, int epochs);

// Refuses a checkpoint whose parts are not those of `group` at its round. Their numbers are for the
// trainer and the replay server to check.
absl::Status ValidateCheckpoint(const proto::GroupCheckpoint& checkpoint, const Plan& plan,
                                const Group& group);

// What each actor slot has done.
class ActorTotals {
 public:
  explicit ActorTotals(const Settings& settings);

  // A report for a slot that does not exist is ignored.
  void Add(const ActorReports& reports);

  // One for each slot.
  const ActorReports& reports() const { return totals_; }

 private:
  ActorReports totals_;
};

}  // namespace apex
