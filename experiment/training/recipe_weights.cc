#include "experiment/training/recipe_weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apex {

std::vector<double> WeighRecipes(const std::vector<const TrainedAgent*>& agents) {
  std::vector<double> weights;
  weights.reserve(agents.size());
  // Finite weights can still make Q overflow.
  for (const TrainedAgent* agent : agents)
    weights.push_back(std::isfinite(agent->validation_loss) ? agent->validation_loss : 1e300);
  const double least = std::ranges::min(weights);
  for (double& weight : weights) weight = std::exp((least - weight) / 4);
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= sum;
  return weights;
}

std::vector<int> ShareSeats(const std::vector<double>& weights, int seats) {
  std::vector<double> running(weights.size());
  std::partial_sum(weights.begin(), weights.end(), running.begin());
  std::vector<int> holders(seats);
  for (int seat = 0; seat < seats; ++seat) {
    const double middle = (seat + 0.5) / seats * running.back();
    holders[seat] = static_cast<int>(std::ranges::lower_bound(running, middle) - running.begin());
  }
  return holders;
}

}  // namespace apex
