#include "actor/actor.h"

#include <thread>

#include "absl/cleanup/cleanup.h"
#include "actor/player.h"
#include "common/log.h"
#include "common/rpc/role.h"
#include "proto/parameters.grpc.pb.h"
#include "proto/replay.grpc.pb.h"
#include "rl/plan/plan_message.h"
#include "rl/plan/workload_stream.h"

namespace apex {
namespace {

using Assignments = grpc::ClientReaderWriter<proto::Nothing, proto::Assignment>;

class Actor {
 public:
  explicit Actor(Role& role) : role_(role) {}

  absl::Status Run(const std::string& learner_address) {
    while (true) {
      ABSL_ASSIGN_OR_RETURN(const auto learner, role_.Connect(learner_address, "learner", {}));
      const absl::StatusOr<proto::Ending> ending = Lease(learner);
      if (ending.ok()) return StatusOf(*ending);
      ABSL_RETURN_IF_ERROR(retries_.After(ending.status()));
    }
  }

 private:
  // Plays the requests of one slot, for as long as the actor holds its lease.
  absl::StatusOr<proto::Ending> Lease(const std::shared_ptr<grpc::Channel>& learner) {
    const std::stop_source broken;
    Call call(broken.get_token());
    const auto assignments = proto::Parameters::NewStub(learner)->Act(&call);
    proto::Assignment assignment;
    if (assignments->Read(&assignment) && assignment.has_lease()) {
      retries_.NoteProgress();
      role_.SetReady();
      ABSL_RETURN_IF_ERROR(Work(*assignments, broken, assignment));
    }
    if (assignment.has_ending()) return assignment.ending();
    call.TryCancel();
    return BrokenOff(assignments->Finish(), "learner");
  }

  // Takes the lease from `assignment`, and leaves the learner's last message there. If the stream
  // to the replay server breaks, blocks may be lost. The actor then gives up the lease, and the
  // slot's next holder gets those requests again.
  absl::Status Work(Assignments& assignments, std::stop_source broken,
                    proto::Assignment& assignment) {
    proto::Lease lease = std::move(*assignment.mutable_lease());
    const auto receive = [&] {
      return assignments.Read(&assignment) ? std::string_view(assignment.piece()) : "";
    };
    ABSL_ASSIGN_OR_RETURN(const auto message,
                          ReceivePieces(std::move(*lease.mutable_outline()), receive));
    ABSL_ASSIGN_OR_RETURN(const Workload workload, FromProto(message));
    if (lease.slot() < 0 || lease.slot() >= workload.settings().train_actors) {
      return absl::DataLossError("the lease is for a slot that the plan lacks");
    }
    // The wait is short, because the learner may be trying to say that the run is over.
    constexpr double kSeconds = 4;
    const auto replay =
        role_.Connect(lease.replay_address(), "replay server", {}, TicksIn(kSeconds));
    if (!replay.ok()) return absl::UnavailableError(replay.status().message());
    Player player(workload, lease.slot());

    Call call;
    const auto blocks = proto::Replay::NewStub(*replay)->Insert(&call);
    absl::Status status;
    bool replay_broke = false;
    {
      const std::jthread listener([&] {
        for (proto::Done done; blocks->Read(&done);) {
        }
        broken.request_stop();
      });
      const absl::Cleanup hang_up = [&] { call.TryCancel(); };
      status = PlayRequests(assignments, player, *blocks, assignment);
      replay_broke = broken.stop_requested();
    }
    if (!status.ok() || assignment.has_ending() || !replay_broke) return status;
    return BrokenOff(blocks->Finish(), "replay server");
  }

  absl::Status PlayRequests(Assignments& assignments, Player& player,
                            grpc::ClientReaderWriter<proto::Block, proto::Done>& blocks,
                            proto::Assignment& assignment) {
    for (Stopwatch watch; assignments.Read(&assignment) && assignment.has_request();) {
      watch.Lap(on_learner_);
      ABSL_RETURN_IF_ERROR(player.Play(assignment.request(), [&](const proto::Block& block) {
        watch.Lap(busy_);
        const bool sent = blocks.Write(block);
        watch.Lap(on_replay_);
        return sent;
      }));
    }
    return absl::OkStatus();
  }

  Role& role_;
  Retries retries_;
  Counter& busy_ = BusySeconds("actor");
  Counter& on_learner_ = WaitSeconds("actor", "learner");
  Counter& on_replay_ = WaitSeconds("actor", "replay");
};

}  // namespace

absl::Status RunActor(const RoleOptions& options, const std::string& learner_address) {
  ABSL_ASSIGN_OR_RETURN(Role role, Role::Start("actor", options));
  PrepareComputeThread();
  std::unique_ptr<grpc::Server> health;
  if (!options.listen.empty()) {
    ABSL_ASSIGN_OR_RETURN(health, role.Serve({}));
  }
  absl::Status ending = Actor(role).Run(learner_address);
  if (health) StopServing(*health);
  Log("the run is over");
  return ending;
}

}  // namespace apex
