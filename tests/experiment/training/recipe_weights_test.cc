#include "experiment/training/recipe_weights.h"

#include "learner/recipes/validation_loss.h"
#include "model/cpu_product.h"
#include "model/holding_network.h"
#include "rl/plan/holding_rewards.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

TEST(RecipeWeights, GoToTheAgentWhoseForecastIsTrue) {
  PrepareComputeThread();
  for (const char* style : {"market.style=swing", "market.style=intraday"}) {
    // Each return repeats a quarter of the one before, which is the only input.
    const Settings settings = With({style, "train.method=recipes", "features.window=1",
                                    "features.horizons=[]", "features.days=0"});
    const Universe universe = Must(Universe::Make({Synthesize({.bars = 5000}).bars}, settings));
    const Plan plan = PlanOver(universe, {{{80, 1000}, {1000, 5000}, {5000, 5000}}});
    const Agent agent = plan.groups[0][0];
    const HoldingNetwork network(1, settings.network_hidden, ActionSpace(settings), agent.side);
    const float cost = HoldingRewards(plan, agent.side, plan.walks[0]).cost();
    EXPECT_NEAR(cost, agent.side == Side::kSwing ? 0.02 : 0.04, 0.003);
    const auto forecasting = [&](float slope) {
      std::vector<float> parameters(network.Size());
      parameters[network.linear.offset] = slope;
      return TrainedAgent{agent, false, network.Publish(parameters, cost, 0), {}};
    };
    std::vector agents = {forecasting(0), forecasting(0.25), forecasting(0.5), forecasting(0.25)};
    AddValidationLosses(plan, agents);
    std::vector<const TrainedAgent*> pointers;
    pointers.reserve(agents.size());
    for (const TrainedAgent& each : agents) pointers.push_back(&each);
    EXPECT_THAT(WeighRecipes(pointers),
                testing::Pointwise(testing::DoubleNear(0.01), {0.0, 0.5, 0.0, 0.5}));
  }
}

TEST(RecipeWeights, SeatsFollowTheWeights) {
  EXPECT_THAT(ShareSeats({0, 0.7, 0.02, 0.28}, 4), testing::ElementsAre(1, 1, 1, 3));
  EXPECT_THAT(ShareSeats({0.25, 0.25, 0.25, 0.25}, 4), testing::ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace apex
