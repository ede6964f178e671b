#include "experiment/training/seating.h"

#include <algorithm>

#include "experiment/training/recipe_weights.h"
#include "rl/plan/recipes.h"

namespace apex {
namespace {

Panel SeatEqually(Side side, const std::vector<const TrainedAgent*>& agents, int snapshots) {
  Panel panel{side, {}, {}};
  for (const TrainedAgent* trained : agents) {
    for (int i = 0; i < snapshots; ++i) panel.voters.push_back(trained->agent.seed * snapshots + i);
    std::ranges::copy(trained->snapshots, std::back_inserter(panel.weights));
  }
  return panel;
}

Panel SeatByWeight(const Plan& plan, Side side, const std::vector<const TrainedAgent*>& agents,
                   Json& recipes) {
  const std::vector<double> weights = WeighRecipes(agents);
  const std::vector<int> holders = ShareSeats(weights, Seats(plan.settings));
  Panel panel{side, {}, {}};
  for (const int holder : holders) {
    panel.voters.push_back(static_cast<int>(panel.voters.size()));
    std::ranges::copy(agents[holder]->snapshots, std::back_inserter(panel.weights));
  }
  for (int i = 0; i < std::ssize(agents); ++i) {
    const Recipe recipe = RecipeOf(agents[i]->agent.seed);
    recipes.push_back(
        {{"side", NameOf(side)},
         {"memory", recipe.memory == Recipe::kWholeWindow ? Json() : Json(recipe.memory)},
         {"penalty", recipe.penalty},
         {"weight", weights[i]},
         {"seats", std::ranges::count(holders, i)}});
  }
  return panel;
}

}  // namespace

absl::StatusOr<Seating> Seat(const Plan& plan, const std::vector<TrainedAgent>& agents) {
  const Settings& settings = plan.settings;
  const int walk = agents.front().agent.walk;
  Seating seating{{plan.walks[walk].scaling, Seats(settings), {}}};
  for (const Side side : SidesOf(settings)) {
    std::vector<const TrainedAgent*> sound;
    for (const TrainedAgent& trained : agents) {
      if (trained.agent.side == side && !trained.diverged) sound.push_back(&trained);
    }
    if (sound.empty()) {
      return BadInput("every ", NameOf(side), " agent of walk ", plan.first_walk + walk + 1,
                      " diverged; lower train.learning_rate");
    }
    seating.ensemble.panels.push_back(UsesRecipes(settings)
                                          ? SeatByWeight(plan, side, sound, seating.recipes)
                                          : SeatEqually(side, sound, SnapshotsPerSeed(settings)));
  }
  return seating;
}

}  // namespace apex
