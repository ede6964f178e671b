#include "learner/snapshots.h"

#include <algorithm>
#include <numeric>

#include "evaluation/network_votes.h"
#include "evaluation/rule_choice.h"

namespace apex {

double Validate(const Market& market, const Plan& plan, const Agent& agent, Span validation,
                std::span<const float> weights) {
  const Ensemble alone{
      plan.courses[agent.walk].scaling, 1, {{agent.side, {0}, {weights.begin(), weights.end()}}}};
  const Rules rules(plan.settings);
  NetworkVotes votes(market, plan.settings, alone, DecisionRows(validation, rules.style));
  const std::vector<double> changes =
      LogChanges(TrackUnder({}, votes, {market.prices, rules}, validation));
  return std::accumulate(changes.begin(), changes.end(), 0.0);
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
