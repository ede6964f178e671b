#include "learner/update/target_table.h"

#include <algorithm>

namespace apex {
namespace {

constexpr int kPositions = 2;  // Out and long.

}  // namespace

bool TargetTable::Pays(const Plan& plan) {
  const Settings& settings = plan.settings;
  if (SidesOf(settings).front() != Side::kSwing || settings.features_open_profit ||
      settings.network_twin) {
    return false;
  }
  const int64_t samples = int64_t{std::min(settings.train_target_period, Updates(settings))} *
                          settings.train_batch_size;
  // At 24 bytes a row for each agent, this keeps the tables small.
  constexpr int64_t kMostStates = 1 << 18;
  return std::ranges::all_of(plan.walks, [&](const WalkData& data) {
    return int64_t{kPositions} * data.StateRows().size() <= std::min(samples / 2, kMostStates);
  });
}

TargetTable::TargetTable(const Plan& plan, const Group& group, DqnUpdate& update)
    : update_(update), actions_(ActionSpace(plan.settings).ActionCount(group.front().side)) {
  for (const Agent& agent : group) {
    const Span rows = plan.walks[agent.walk].StateRows();
    parts_.push_back({plan.ObserverFor(agent), rows, {}});
  }
}

void TargetTable::Refresh() {
  if (std::exchange(moves_, update_.target_moves()) == update_.target_moves()) return;
  const Batch& batch = update_.batch();
  const auto size = static_cast<int>(batch.target_q.size(2));
  const int64_t width = batch.observations.size(2);
  int states = 0;
  for (Part& part : parts_) {
    states = std::max(states, kPositions * part.rows.size());
    part.q.clear();
  }
  for (int first = 0; first < states; first += size) {
    const auto count = [&](const Part& part) {
      return std::min(size, kPositions * part.rows.size() - first);
    };
    for (size_t agent = 0; const Part& part : parts_) {
      float* next_states = DataOf<float>(batch.observations, agent++) + size * width;
      for (int i = 0; i < count(part); ++i) {
        const int state = first + i;
        part.observer.Observe(part.rows.begin + state / kPositions,
                              {static_cast<float>(state % kPositions), 0}, next_states + i * width);
      }
    }
    update_.EvaluateTarget();
    for (size_t agent = 0; Part& part : parts_) {
      const auto* q = DataOf<float>(batch.target_q, agent++);
      for (int i = 0; i < count(part); ++i) {
        for (int action = 0; action < actions_; ++action) part.q.push_back(q[action * size + i]);
      }
    }
  }
}

void TargetTable::LookUp(size_t agent, std::span<const Transition> batch) const {
  const Part& part = parts_[agent];
  auto* q = DataOf<float>(update_.batch().target_q, agent);
  for (size_t i = 0; i < batch.size(); ++i) {
    const int state =
        (batch[i].next_row - part.rows.begin) * kPositions + (batch[i].next_position == 0 ? 0 : 1);
    for (int action = 0; action < actions_; ++action) {
      q[action * batch.size() + i] = part.q[state * actions_ + action];
    }
  }
}

}  // namespace apex
