#include "learner/recipes/recipe_feed.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "learner/recipes/lookahead.h"
#include "learner/update/gathering_feed.h"
#include "rl/plan/holding_rewards.h"
#include "rl/plan/recipes.h"

namespace apex {
namespace {

using Rewards = std::vector<std::shared_ptr<const HoldingRewards>>;  // One for each agent.

HoldingAgent AgentFor(const Plan& plan, const Agent& agent, float cost) {
  constexpr int kOldest = 8;  // An older input needs more evidence, up to this age.
  const WalkData& walk = plan.walks[agent.walk];
  const Recipe recipe = RecipeOf(agent.seed);
  std::vector<float> factors;
  for (const FeatureColumn& column : plan.features.columns) {
    for (int age = column.length * column.horizon; age > 0; age -= column.horizon) {
      const double factor = age > recipe.memory ? 0 : std::pow(std::min(age, kOldest), 0.25);
      factors.push_back(static_cast<float>(factor));
    }
  }
  // The largest chance correlation of p inputs with the reward grows as sqrt(log(2 p) / bars).
  const auto seen = static_cast<double>(std::ssize(factors) - std::ranges::count(factors, 0));
  const double noise = std::sqrt(std::log(2 * std::max(seen, 1.0)) / 4 * 4000 / walk.size());
  return {cost,
          static_cast<float>(walk.discount),
          static_cast<float>(noise),
          static_cast<float>(recipe.penalty),
          std::move(factors),
          plan.settings.train_risk_aversion};
}

class RecipeFeed : public GatheringFeed {
 public:
  RecipeFeed(const Plan& plan, const Group& group, const HoldingNetwork& network, Rewards rewards,
             HoldingUpdate& update)
      : GatheringFeed(group.size(), plan.settings.train_batch_size),
        update_(update),
        rewards_(std::move(rewards)) {
    for (const Agent& agent : group) {
      const WalkData& walk = plan.walks[agent.walk];
      markets_.push_back({{plan.features, walk.scaling, 0}, walk.StateRows()});
    }
    if (!network.sees_position()) return;
    const Settings& settings = plan.settings;
    const auto lookahead = [&](int period) {
      return Lookahead(network, update.parameters(), markets_, settings.train_batch_size, period);
    };
    later_.emplace(lookahead(settings.train_round_updates),
                   lookahead(settings.train_target_period));
  }

  void Step(int) override {
    for (size_t agent = 0; agent < markets_.size(); ++agent) Gather(agent);
    if (later_) LookAhead(*later_);
    FinishStep(update_.Step(rates().learning_rate, rates().l1).data());
  }

 private:
  struct Later {
    Lookahead online, target;
    int64_t target_moves = -1;  // When the target was last adopted.
  };

  // The online network chooses later actions as it stood when the round began.
  void LookAhead(Later& later) {
    if (round_begins()) later.online.Adopt(update_.parameters());
    if (std::exchange(later.target_moves, update_.target_moves()) != update_.target_moves())
      later.target.Adopt(update_.target());
    later.online.LookUp(update_.samples(), &HoldingSample::online);
    later.target.LookUp(update_.samples(), &HoldingSample::target);
  }

  void Gather(size_t agent) {
    const Observer& observer = markets_[agent].observer;
    const auto [transitions, importance] = SamplesOf(agent);
    const size_t size = transitions.size();
    const size_t width = observer.size();
    auto* states = DataOf<float>(update_.observations(), agent);
    for (size_t i = 0; i < size; ++i) {
      const Transition& t = transitions[i];
      observer.Observe(t.row, {}, states + i * width);
      update_.samples()[agent * size + i] = {t, importance[i], rewards_[agent]->Gross(t.row)};
    }
  }

  HoldingUpdate& update_;
  Rewards rewards_;
  std::vector<AgentMarket> markets_;
  std::optional<Later> later_;
};

}  // namespace

Learning LearnRecipes(const Plan& plan, const Group& group, const UpdateOptions& options) {
  const Settings& settings = plan.settings;
  const HoldingNetwork network(plan.features.Width(), settings.network_hidden,
                               ActionSpace(settings), group.front().side);
  std::map<std::pair<int, Side>, Rewards::value_type> by_walk;
  Rewards rewards;
  std::vector<HoldingAgent> agents;
  std::vector<float> towers;
  for (const Agent& agent : group) {
    auto& shared = by_walk[{agent.walk, agent.side}];
    if (!shared)
      shared = std::make_shared<HoldingRewards>(plan, agent.side, plan.walks[agent.walk]);
    rewards.push_back(shared);
    agents.push_back(AgentFor(plan, agent, shared->cost()));
    AppendInitialWeights(network.tower,
                         Random(Purpose::kWeights, {settings.train_seed, agent.number}), towers);
  }
  auto update = std::make_unique<HoldingUpdate>(network, std::move(agents), towers, options);
  auto feed = std::make_unique<RecipeFeed>(plan, group, network, std::move(rewards), *update);
  return {std::move(update), std::move(feed)};
}

}  // namespace apex
