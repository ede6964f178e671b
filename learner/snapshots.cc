#include "learner/snapshots.h"

#include <algorithm>
#include <numeric>

#include "evaluation/network_votes.h"
#include "evaluation/rule_choice.h"

namespace apex {

double Validate(const Plan& plan, const Agent& agent, std::span<const float> weights) {
  const Course& course = plan.courses[agent.walk];
  const Ensemble alone{course.scaling, 1, {{agent.side, {0}, {weights.begin(), weights.end()}}}};
  const Rules rules(plan.settings);
  double sum = 0;
  for (const Span rows : course.validation) {
    NetworkVotes votes(plan, plan.settings, alone, DecisionRows(rows, rules.style));
    const std::vector<double> changes =
        LogChanges(TrackUnder({}, votes, {plan.prices, rules}, rows));
    sum += std::accumulate(changes.begin(), changes.end(), 0.0);
  }
  return sum / static_cast<double>(std::max<size_t>(1, course.validation.size()));
}

void EndEpoch(EpochRecord epoch, std::span<const float> weights, Snapshots keep,
              TrainedAgent& trained) {
  const bool best = std::ranges::all_of(trained.epochs, [&](const EpochRecord& earlier) {
    return epoch.validation_return >= earlier.validation_return;
  });
  trained.epochs.push_back(epoch);
  if (keep == Snapshots::kBest) {
    if (!best) return;
    trained.snapshots.clear();
  }
  trained.snapshots.insert(trained.snapshots.end(), weights.begin(), weights.end());
}

}  // namespace apex
