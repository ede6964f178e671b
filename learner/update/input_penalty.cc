#include "learner/update/input_penalty.h"

#include <algorithm>
#include <cmath>

namespace apex {

double PenaltyShare(double progress, const Settings& settings) {
  const double speed = UsesRecipes(settings) ? 1 / 0.3 : 10;
  return std::min(1.0, speed * progress) * std::lerp(1.0, settings.train_final_l1_share, progress);
}

std::vector<float> InputPenalties(const Plan& plan, const Agent& agent) {
  constexpr int kOldest = 8;  // The penalty stops growing at this age.
  // The chance correlation of an input with the reward falls as 1 / sqrt(bars).
  const double noise = std::clamp(std::sqrt(4000.0 / plan.walks[agent.walk].size()), 0.25, 1.5);
  std::vector<float> penalties;
  for (const FeatureColumn& column : plan.features.columns) {
    for (int age = column.length; age >= 1; --age) {
      penalties.push_back(static_cast<float>(noise * std::min(age * column.horizon, kOldest)));
    }
  }
  penalties.resize(plan.ObserverFor(agent).size());
  return penalties;
}

}  // namespace apex
