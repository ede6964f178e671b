#include "replay_server/replay_table.h"

#include <cmath>
#include <numeric>

namespace apex {

ReplayTable::ReplayTable(int capacity, double alpha, double floor)
    : capacity_(capacity),
      alpha_(static_cast<float>(alpha)),
      floor_(static_cast<float>(floor)),
      tree_(capacity) {
  transitions_.reserve(capacity);
}

std::vector<float> ReplayTable::Priorities() const {
  std::vector<float> priorities(size());
  for (int slot = 0; slot < size(); ++slot)
    priorities[slot] = static_cast<float>(tree_.Priority(slot));
  return priorities;
}

void ReplayTable::Restore(int64_t inserted, std::span<const Transition> transitions,
                          std::span<const float> priorities) {
  next_id_ = inserted;
  transitions_.assign(transitions.begin(), transitions.end());
  std::vector<int> slots(priorities.size());
  std::iota(slots.begin(), slots.end(), 0);
  tree_.Set(slots, std::vector<double>(priorities.begin(), priorities.end()));
}

void ReplayTable::Stage(int64_t id, float td_error) {
  slots_.push_back(static_cast<int>(id % capacity_));
  values_.push_back(std::pow(td_error + floor_, alpha_));
}

void ReplayTable::Commit() {
  tree_.Set(slots_, values_);
  slots_.clear();
  values_.clear();
}

void ReplayTable::Insert(std::span<const Transition> transitions,
                         std::span<const float> td_errors) {
  for (size_t i = 0; i < transitions.size(); ++i) {
    Stage(next_id_++, td_errors[i]);
    if (size() < capacity_) {
      transitions_.push_back(transitions[i]);
    } else {
      transitions_[slots_.back()] = transitions[i];
    }
  }
  Commit();
}

void ReplayTable::Update(std::span<const int64_t> ids, std::span<const float> td_errors) {
  for (size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] >= next_id_ - size()) Stage(ids[i], td_errors[i]);
  }
  Commit();
}

void ReplayTable::Sample(int batch_size, double beta, Random random, const Draw& draw) {
  const size_t count = draw.ids.size();
  const double slice = tree_.Total() / batch_size;
  while (values_.size() < count) {
    for (int i = 0; i < batch_size; ++i) values_.push_back((i + random.Uniform()) * slice);
  }
  slots_.resize(count);
  tree_.Find(values_, slots_);

  const int64_t next_slot = next_id_ % capacity_;
  for (size_t i = 0; i < count; ++i) {
    constexpr size_t kAhead = 32;
    if (i + kAhead < count) {
      // A transition may lie across two cache lines.
      const Transition* later = &transitions_[slots_[i + kAhead]];
      __builtin_prefetch(later);
      __builtin_prefetch(later + 1);
    }
    const int slot = slots_[i];
    draw.ids[i] = next_id_ - next_slot + slot - (slot >= next_slot ? capacity_ : 0);
    draw.transitions[i] = transitions_[slot];
    draw.weights[i] = static_cast<float>(tree_.Priority(slot));
  }
  double sum = 0;
  for (float& weight : draw.weights) sum += weight = std::pow(weight, static_cast<float>(-beta));
  const auto scale = static_cast<float>(static_cast<double>(count) / sum);
  for (float& weight : draw.weights) weight *= scale;
  slots_.clear();
  values_.clear();
}

}  // namespace apex
