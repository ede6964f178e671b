#include "learner/update/input_penalty.h"

#include <algorithm>
#include <cmath>

namespace apex {

double PenaltyShare(double progress, double final_share) {
  return std::min(1.0, 10 * progress) * std::lerp(1.0, final_share, progress);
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
