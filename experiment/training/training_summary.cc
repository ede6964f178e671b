#include "experiment/training/training_summary.h"

#include "learner/coordinator/progress.h"

namespace apex {

void DescribeTraining(const Plan& plan, const RunFolder& folder, const ActorTotals& totals,
                      Json& summary) {
  const Settings& settings = plan.settings;
  Json actors = Json::array();
  int64_t transitions = 0;
  for (const proto::ActorReport& actor : totals.reports()) {
    transitions += actor.transitions();
    actors.push_back({{"epsilon", actor.epsilon()},
                      {"transitions", actor.transitions()},
                      {"random_actions", actor.random_actions()}});
  }
  summary["actors"] = actors;

  Json& training = summary["training"];
  training.update({{"method", NameOf(UsesRecipes(settings) ? Method::kRecipes : Method::kPlain)},
                   {"updates", Updates(settings)},
                   {"agents", AgentCount(plan)},
                   {"observation_size", plan.ObserverFor(plan.groups[0][0]).size()},
                   {"learned_samples", LearnedSamples(plan)},
                   {"seconds", folder.Seconds()},
                   {"restarts", folder.restarts()}});
  if (ActionSpace(settings).carries_positions()) {
    const size_t last_tested = plan.walks.size() - (settings.train_refit ? 2 : 1);
    training["discount"] = plan.walks[last_tested].discount;
  }
  training["transitions"] = transitions;

  if (settings.split_train.empty() && settings.split_test.empty() &&
      settings.walk_mode == WalkMode::kSingle) {
    summary["split"] =
        absl::StrCat("no dates were given, so the last ", 100 * settings.split_test_share,
                     "% of the bars is the test; set them with --train and --test");
  }
}

}  // namespace apex
