// Turns one slot's requests into blocks. It has no threads and no RPC.
#pragma once

#include <map>
#include <utility>

#include "absl/functional/function_ref.h"
#include "actor/block_maker.h"
#include "common/rpc/metrics.h"
#include "proto/parameters.pb.h"
#include "proto/replay.pb.h"

namespace apex {

class Player {
 public:
  // `plan` must outlive it.
  Player(const Plan& plan, int slot);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  // Stops early once `send` returns false. Refuses a block request that does not fit the plan.
  absl::Status Play(const proto::BlockRequest& request,
                    absl::FunctionRef<bool(const proto::Block&)> send);

 private:
  const Plan& plan_;
  int slot_;
  double epsilon_;
  std::map<std::pair<size_t, int>, BlockMaker> makers_;  // By agents and actions.
  Counter& transitions_;
  Gauge& return_;
};

}  // namespace apex
