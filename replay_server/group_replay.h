// A group's tables, and the order in which its rounds change them. Messages may come in any order;
// what is drawn depends only on their contents.
//
// The Inbox and the Tables share nothing, so messages can arrive while a round is drawn. Neither
// is thread-safe.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "common/schedule.h"
#include "proto/replay.pb.h"
#include "replay_server/replay_table.h"

namespace apex {

struct BlockInput {
  std::vector<Transition> transitions;
  std::vector<float> td_errors;
  proto::ActorReport report;
};

struct RoundInput {
  int round = 0;
  std::vector<float> td_errors;  // Of round - lag; empty in the first rounds.
  std::vector<BlockInput> blocks;
};

// Checks messages, and holds them until their round. It refuses any that the schedule does not
// allow yet, so it stays small whatever the senders do.
class Inbox {
 public:
  Inbox(const Settings& settings, int agents);

  // A refused message changes nothing. A repeated one is ignored.
  absl::Status Add(const proto::Block& block);
  absl::Status Add(const proto::Priorities& priorities);

  // Whether all that the next round needs has come.
  bool Ready() const;

  // Requires Ready().
  RoundInput Take();

 private:
  Schedule schedule_;
  int64_t agents_;
  int batch_size_;
  int round_ = 0;
  std::map<int64_t, BlockInput> blocks_;
  int64_t first_missing_block_ = 0;
  std::map<int, std::vector<float>> td_errors_;  // By round.
};

class GroupTables {
 public:
  GroupTables(const Settings& settings, std::vector<int> agents);

  // Applies the priorities, inserts the blocks in order, evicts, then draws the round's batches.
  proto::Batches Play(const RoundInput& input);

 private:
  Settings settings_;
  Schedule schedule_;
  std::vector<int> agents_;
  std::vector<ReplayTable> tables_;
  std::deque<std::vector<int64_t>> drawn_;  // The ids of rounds whose priorities are yet to come.
};

}  // namespace apex
