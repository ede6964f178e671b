// Turns one slot's requests into blocks. It has no threads and no RPC.
#pragma once

#include <map>
#include <utility>

#include "absl/functional/function_ref.h"
#include "actor/block_maker.h"
#include "common/rpc/metrics.h"
#include "proto/parameters.pb.h"
#include "proto/replay.pb.h"
#include "rl/plan/workload.h"

namespace apex {

class Player {
 public:
  // `workload` must outlive it.
  Player(const Workload& workload, int slot);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  // Stops early once `send` returns false. Refuses a block request that does not fit the plan.
  absl::Status Play(const proto::BlockRequest& request,
                    absl::FunctionRef<bool(const proto::Block&)> send);

 private:
  const Workload& workload_;
  int slot_;
  double epsilon_;
  std::map<std::tuple<const Plan*, size_t, int>, BlockMaker> makers_;  // By agents and actions too.
  Counter& transitions_;
  Gauge& return_;
};

}  // namespace apex
