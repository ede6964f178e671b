#include <algorithm>
#include <optional>

#include "learner/update/gathering_feed.h"
#include "learner/update/target_table.h"

namespace apex {
namespace {

class HostFeed : public GatheringFeed {
 public:
  HostFeed(const Plan& plan, const Group& group, DqnUpdate& update)
      : GatheringFeed(group.size(), plan.settings.train_batch_size),
        update_(update),
        space_(plan.settings) {
    for (const Agent& agent : group) observers_.push_back(plan.ObserverFor(agent));
    if (TargetTable::Pays(plan)) targets_.emplace(plan, group, update);
  }

  void Step(int tower) override {
    if (targets_) targets_->Refresh();
    for (size_t agent = 0; agent < observers_.size(); ++agent) Gather(agent);
    const Batch& batch = update_.batch();
    *batch.learning_rate.data_ptr<float>() = rates().learning_rate;
    *batch.l1.data_ptr<float>() = rates().l1;
    FinishStep(update_.Step(tower, targets_ ? TargetQ::kGiven : TargetQ::kCompute)
                   .const_data_ptr<float>());
  }

 private:
  AccountView View(int rung, float open_profit) const {
    return {static_cast<float>(space_.PositionOf(rung)), open_profit};
  }

  void Gather(size_t agent) {
    const Batch& batch = update_.batch();
    const Observer& observer = observers_[agent];
    const auto [transitions, importance] = SamplesOf(agent);
    const size_t size = transitions.size();
    const size_t width = observer.size();
    const bool bootstraps = std::cmp_greater(batch.observations.size(1), size);
    auto* states = DataOf<float>(batch.observations, agent);
    auto* actions = DataOf<int64_t>(batch.actions, agent);
    auto* returns = DataOf<float>(batch.returns, agent);
    auto* discounts = DataOf<float>(batch.discounts, agent);
    for (size_t i = 0; i < size; ++i) {
      const Transition& t = transitions[i];
      observer.Observe(t.row, View(t.position, t.open_profit), states + i * width);
      if (bootstraps) {
        observer.Observe(t.next_row, View(t.next_position, t.next_open_profit),
                         states + (size + i) * width);
      }
      actions[i] = t.action;
      returns[i] = t.n_step_return;
      discounts[i] = t.discount;
    }
    std::ranges::copy(importance, DataOf<float>(batch.weights, agent));
    if (targets_) targets_->LookUp(agent, transitions);
  }

  DqnUpdate& update_;
  ActionSpace space_;
  std::vector<Observer> observers_;
  std::optional<TargetTable> targets_;
};

}  // namespace

std::unique_ptr<Feed> MakeHostFeed(const Plan& plan, const Group& group, DqnUpdate& update) {
  return std::make_unique<HostFeed>(plan, group, update);
}

}  // namespace apex
