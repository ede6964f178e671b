#include "actor/lane_values.h"

#include <algorithm>

#include "model/ensemble.h"

namespace apex {

LaneValues::LaneValues(const Plan& plan, const Group& like)
    : plan_(plan),
      space_(plan.settings),
      rungs_(space_.HeldRungs()),
      lanes_(plan.settings.actor_lanes),
      actions_(space_.ActionCount(like.front().side)),
      q_(ShapeOf(plan.settings, plan.features.Width(), like.front().side),
         static_cast<int>(like.size()), lanes_, QFunction::Inputs::kOwn),
      places_(like.size() * lanes_) {}

void LaneValues::Load(const Group& group, std::span<const float> weights, int64_t visits) {
  std::ranges::copy(weights, q_.weights().begin());
  markets_.clear();
  int64_t states = 0;
  for (const Agent& agent : group) {
    markets_.push_back({plan_.ObserverFor(agent), plan_.walks[agent.walk].StateRows()});
    states = std::max(states, markets_.back().rows.size() * std::ssize(rungs_));
  }
  has_every_state_ = !plan_.settings.features_open_profit && states < visits;
  places_each_ = has_every_state_ ? (states + lanes_ - 1) / lanes_ * lanes_ : lanes_;
  values_.resize(markets_.size() * places_each_ * actions_);
  for (size_t first = 0; has_every_state_ && first < places_each_; first += lanes_) {
    for (int agent = 0; agent < std::ssize(markets_); ++agent) {
      const Span rows = markets_[agent].rows;
      for (int lane = 0; lane < lanes_; ++lane) {
        const int row = rows.begin + static_cast<int>((first + lane) / rungs_.size());
        Observe(agent, lane, std::min(row, rows.end - 1), rungs_[(first + lane) % rungs_.size()],
                0);
      }
    }
    Compute(first);
  }
}

void LaneValues::Observe(int agent, int lane, int row, int rung, float open_profit) {
  markets_[agent].observer.Observe(row, {static_cast<float>(space_.PositionOf(rung)), open_profit},
                                   q_.input(agent, lane));
}

void LaneValues::Visit(int agent, int lane, int row, int rung, float open_profit) {
  size_t place = lane;
  if (has_every_state_) {
    place = (row - markets_[agent].rows.begin) * rungs_.size() + (rung - rungs_.front());
  } else {
    Observe(agent, lane, row, rung, open_profit);
  }
  places_[agent * lanes_ + lane] = agent * places_each_ + place;
}

void LaneValues::Evaluate() {
  if (!has_every_state_) Compute(0);
}

void LaneValues::Compute(size_t first) {
  q_.Evaluate();
  for (int agent = 0; agent < std::ssize(markets_); ++agent) {
    float* value = &values_[(agent * places_each_ + first) * actions_];
    for (int lane = 0; lane < lanes_; ++lane) {
      for (int action = 0; std::cmp_less(action, actions_); ++action)
        *value++ = q_.Q(agent, lane, action);
    }
  }
}

}  // namespace apex
