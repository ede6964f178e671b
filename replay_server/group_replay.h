// A group's tables, and the order in which its rounds change them. Messages may come in any order;
// what is drawn depends only on their contents.
//
// The Inbox and the Tables share nothing, so messages can arrive while a round is drawn. Neither
// is thread-safe.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "proto/replay.pb.h"
#include "replay_server/replay_table.h"
#include "rl/schedule.h"

namespace apex {

// What the replay server knows of a group.
struct GroupShape {
  Settings settings;        // The learner sends only kReplaySettings.
  std::vector<int> agents;  // Their numbers in the run.
  int rows = 0;             // Of the market table.
  int actions = 0;
};

// Refuses a request that makes no sense, or whose tables would not fit in memory.
absl::StatusOr<GroupShape> ShapeOf(const proto::SampleRequest& request);

struct BlockInput {
  std::vector<Transition> transitions;
  std::vector<float> td_errors;
  proto::ActorReport report;
};

struct RoundInput {
  int round = 0;
  std::vector<float> td_errors;  // Of round - lag; empty in the first rounds.
  std::vector<BlockInput> blocks;
  bool wants_checkpoint = false;
};

// Checks messages, and holds them until their round. It refuses any that the schedule does not
// allow yet, so it stays small whatever the senders do.
class Inbox {
 public:
  // `round` is the first to be drawn.
  Inbox(const GroupShape& shape, int round);

  // A refused message changes nothing. A repeated one is ignored.
  absl::Status Add(const proto::Block& block);
  absl::Status Add(const proto::Priorities& priorities);

  // Whether the next round's priorities have come, and whether all that it needs has.
  bool HasPriorities() const;
  bool Ready() const;

  // Requires Ready().
  RoundInput Take();

 private:
  Schedule schedule_;
  int64_t agents_;
  int batch_size_;
  int rows_;
  int actions_;
  int round_;
  std::map<int64_t, BlockInput> blocks_;
  int64_t first_missing_block_;
  std::map<int, RoundInput> priorities_;  // By the round that they are about.
};

class GroupTables {
 public:
  explicit GroupTables(GroupShape shape);

  // Takes new tables to where `checkpoint` was made. After an error they are of no use.
  absl::Status Restore(const proto::ReplayCheckpoint& checkpoint);

  // Applies the priorities, inserts the blocks in order, evicts, then draws the round's batches.
  proto::Batches Play(const RoundInput& input);

  // Over all agents.
  double Size() const;
  double TotalPriority() const;

 private:
  proto::ReplayCheckpoint Checkpoint(int round) const;
  size_t SamplesIn(int round) const;

  GroupShape shape_;
  Schedule schedule_;
  std::vector<ReplayTable> tables_;
  std::deque<std::vector<int64_t>> drawn_;  // The ids of rounds whose priorities are yet to come.
};

}  // namespace apex
