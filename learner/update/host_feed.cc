#include <algorithm>
#include <optional>

#include "learner/update/feed.h"
#include "learner/update/target_table.h"

namespace apex {
namespace {

class HostFeed : public Feed {
 public:
  HostFeed(const Plan& plan, const Group& group, DqnUpdate& update)
      : update_(update), size_(plan.settings.train_batch_size) {
    for (const Agent& agent : group) observers_.push_back(plan.ObserverFor(agent));
    if (TargetTable::Pays(plan)) targets_.emplace(plan, group, update);
  }

  void Load(const Round& round) override {
    round_ = round;
    errors_.clear();
    done_ = 0;
  }

  void Step(int tower) override {
    if (targets_) targets_->Refresh();
    for (size_t agent = 0; agent < observers_.size(); ++agent) Gather(agent);
    const Batch& batch = update_.batch();
    *batch.learning_rate.data_ptr<float>() = round_.rates[done_].learning_rate;
    *batch.l1.data_ptr<float>() = round_.rates[done_].l1;
    const auto* errors =
        update_.Step(tower, targets_ ? TargetQ::kGiven : TargetQ::kCompute).const_data_ptr<float>();
    errors_.insert(errors_.end(), errors, errors + observers_.size() * size_);
    ++done_;
  }

  const float* Errors() override { return errors_.data(); }

 private:
  void Gather(size_t agent) {
    const Batch& batch = update_.batch();
    const Observer& observer = observers_[agent];
    const size_t first = (agent * round_.rates.size() + done_) * size_;
    const size_t width = observer.size();
    const bool bootstraps = std::cmp_greater(batch.observations.size(1), size_);
    auto* states = DataOf<float>(batch.observations, agent);
    auto* actions = DataOf<int64_t>(batch.actions, agent);
    auto* returns = DataOf<float>(batch.returns, agent);
    auto* discounts = DataOf<float>(batch.discounts, agent);
    for (size_t i = 0; i < size_; ++i) {
      const Transition& t = round_.transitions[first + i];
      observer.Observe(t.row, {t.position, t.open_profit}, states + i * width);
      if (bootstraps) {
        observer.Observe(t.next_row, {t.next_position, t.next_open_profit},
                         states + (size_ + i) * width);
      }
      actions[i] = t.action;
      returns[i] = t.n_step_return;
      discounts[i] = t.discount;
    }
    std::ranges::copy(round_.importance.subspan(first, size_), DataOf<float>(batch.weights, agent));
    if (targets_) targets_->LookUp(agent, round_.transitions.subspan(first, size_));
  }

  DqnUpdate& update_;
  size_t size_;  // Of a batch.
  std::vector<Observer> observers_;
  std::optional<TargetTable> targets_;
  Round round_;
  size_t done_ = 0;
  std::vector<float> errors_;
};

}  // namespace

std::unique_ptr<Feed> MakeHostFeed(const Plan& plan, const Group& group, DqnUpdate& update) {
  return std::make_unique<HostFeed>(plan, group, update);
}

}  // namespace apex
