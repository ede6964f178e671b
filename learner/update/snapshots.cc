#include "learner/update/snapshots.h"

#include <algorithm>
#include <numeric>

#include "evaluation/ensemble/network_votes.h"
#include "evaluation/ensemble/rule_choice.h"

namespace apex {

double Validate(const Plan& plan, const Agent& agent, std::span<const float> weights) {
  const WalkData& data = plan.walks[agent.walk];
  const Ensemble alone{data.scaling, 1, {{agent.side, {0}, {weights.begin(), weights.end()}}}};
  const Rules rules(plan.settings);
  if (data.validation.empty()) return 0;
  // One evaluator serves all symbols. It also spans the rows between their validation spans, but is
  // never asked about those.
  NetworkVotes votes(
      plan, plan.settings, alone,
      rules.actions.DecisionRows({data.validation.front().begin, data.validation.back().end}));
  double sum = 0;
  for (const Span rows : data.validation) {
    const std::vector<double> changes =
        LogChanges(TrackUnder({}, votes, {plan.prices, rules}, rows));
    sum += std::accumulate(changes.begin(), changes.end(), 0.0);
  }
  return sum / static_cast<double>(data.validation.size());
}

void EndEpoch(EpochRecord epoch, std::span<const float> weights, Snapshots keep,
              TrainedAgent& trained) {
  const bool best = std::ranges::all_of(trained.epochs, [&](const EpochRecord& earlier) {
    return epoch.validation_return >= earlier.validation_return;
  });
  trained.epochs.push_back(epoch);
  if (keep == Snapshots::kBest && !best) return;
  if (keep != Snapshots::kAll) trained.snapshots.clear();
  trained.snapshots.insert(trained.snapshots.end(), weights.begin(), weights.end());
}

}  // namespace apex
