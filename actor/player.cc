#include "actor/player.h"

#include "common/log.h"
#include "common/storage/packed.h"
#include "model/ensemble.h"
#include "rl/epsilon.h"

namespace apex {
namespace {

constexpr const char* kReturn = "apex_actor_return";
constexpr const char* kReturnHelp = "The log return per bar in training, smoothed.";

}  // namespace

Player::Player(const Workload& workload, int slot)
    : workload_(workload),
      slot_(slot),
      epsilon_(ActorEpsilon(slot, workload.settings())),
      transitions_(CounterNamed("apex_actor_transitions_total", "Transitions made.")),
      return_(GaugeNamed(kReturn, kReturnHelp, {{"epsilon", absl::StrCat(epsilon_)}})) {
  Log(absl::StrCat("slot ", slot_, " of ", workload.settings().train_actors, ", epsilon ",
                   epsilon_));
}

Player::~Player() { DropGauge(kReturn, kReturnHelp, return_); }

absl::Status Player::Play(const proto::BlockRequest& request,
                          absl::FunctionRef<bool(const proto::Block&)> send) {
  if (request.group() < 0 || request.group() >= workload_.groups()) {
    return absl::DataLossError("a block request names a group that the plan lacks");
  }
  const Plan& plan = workload_.PlanOf(request.group());
  const Group& group = workload_.GroupAt(request.group());
  const std::tuple key(&plan, group.size(),
                       ActionSpace(plan.settings).ActionCount(group.front().side));
  constexpr size_t kMostMakers = 256;  // A search has many plans, but only a few train at a time.
  if (makers_.size() == kMostMakers && !makers_.contains(key)) makers_.clear();
  BlockMaker& maker = makers_.try_emplace(key, plan, group).first->second;
  const NetworkShape shape = ShapeOf(plan.settings, plan.features.Width(), group.front().side);
  ABSL_ASSIGN_OR_RETURN(const std::vector<float> weights,
                        Unpack<float>(request.weights(), group.size() * shape.Size()));
  maker.Load(group, weights, request.blocks_size());

  for (const int64_t number : request.blocks()) {
    const Experience& experience = maker.Play(group, number, epsilon_);
    const auto count = static_cast<double>(experience.transitions.size());
    transitions_.Increment(count);
    constexpr double kSmoothing = 0.02;
    return_.Set(std::lerp(return_.Value(), experience.log_return / count, kSmoothing));

    proto::Block block;
    block.set_attempt(request.attempt());
    block.set_number(number);
    block.set_transitions(Pack(experience.transitions));
    block.set_td_errors(Pack(experience.td_errors));
    proto::ActorReport& report = *block.mutable_report();
    report.set_slot(slot_);
    report.set_epsilon(epsilon_);
    report.set_transitions(std::ssize(experience.transitions));
    report.set_random_actions(experience.random_actions);
    if (!send(block)) break;
  }
  return absl::OkStatus();
}

}  // namespace apex
