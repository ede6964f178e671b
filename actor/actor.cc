#include "actor/actor.h"

#include <cstring>
#include <map>

#include "actor/block_maker.h"
#include "common/epsilon.h"
#include "common/log.h"
#include "common/packed.h"
#include "common/rpc.h"
#include "proto/parameters.grpc.pb.h"
#include "proto/replay.grpc.pb.h"

namespace apex {
namespace {

class Actor {
 public:
  Actor(Plan plan, int slot, const std::shared_ptr<grpc::Channel>& replay)
      : plan_(std::move(plan)),
        slot_(slot),
        epsilon_(ActorEpsilon(slot, plan_.settings)),
        blocks_(proto::Replay::NewStub(replay)->Insert(&context_, &done_)) {
    ABSL_LOG(INFO) << "slot " << slot_ << " of " << plan_.settings.train_actors << ", epsilon "
                   << epsilon_;
  }

  absl::Status Play(const proto::Order& order) {
    if (order.group() < 0 || order.group() >= std::ssize(plan_.groups)) {
      return absl::DataLossError("an order names a group that the plan lacks");
    }
    const Group& group = plan_.groups[order.group()];
    BlockMaker& maker =
        makers_.try_emplace({group.size(), ActionCount(group.front().side)}, plan_, group)
            .first->second;
    if (order.weights().size() != maker.weights().size_bytes()) {
      return absl::DataLossError("an order's weights do not fit its group");
    }
    std::memcpy(maker.weights().data(), order.weights().data(), order.weights().size());

    for (const int64_t number : order.blocks()) {
      const Experience& experience = maker.Play(group, number, epsilon_);
      proto::Block block;
      block.set_group(order.group());
      block.set_number(number);
      block.set_transitions(Pack(experience.transitions));
      block.set_td_errors(Pack(experience.td_errors));
      proto::ActorReport& report = *block.mutable_report();
      report.set_slot(slot_);
      report.set_epsilon(epsilon_);
      report.set_transitions(std::ssize(experience.transitions));
      report.set_random_actions(experience.random_actions);
      if (!blocks_->Write(block)) return FromGrpc(blocks_->Finish(), "replay server");
    }
    return absl::OkStatus();
  }

 private:
  Plan plan_;
  int slot_;
  double epsilon_;
  grpc::ClientContext context_;
  proto::Done done_;
  std::unique_ptr<grpc::ClientWriter<proto::Block>> blocks_;
  std::map<std::pair<size_t, int>, BlockMaker> makers_;  // By agents and actions.
};

}  // namespace

absl::Status RunActor(const std::string& learner_address) {
  PrepareComputeThread();
  ABSL_ASSIGN_OR_RETURN(const auto learner, Connect(learner_address, "learner"));
  grpc::ClientContext context;
  const auto assignments = proto::Parameters::NewStub(learner)->Act(&context, {});
  proto::Assignment assignment;
  if (assignments->Read(&assignment)) {
    const proto::Lease& lease = assignment.lease();
    ABSL_ASSIGN_OR_RETURN(Plan plan, FromProto(lease.plan()));
    ABSL_ASSIGN_OR_RETURN(const auto replay, Connect(lease.replay_address(), "replay server"));
    Actor actor(std::move(plan), lease.slot(), replay);
    while (assignments->Read(&assignment)) ABSL_RETURN_IF_ERROR(actor.Play(assignment.order()));
  }
  ABSL_RETURN_IF_ERROR(FromGrpc(assignments->Finish(), "learner"));
  ABSL_LOG(INFO) << "the run is over";
  return absl::OkStatus();
}

}  // namespace apex
