#include "experiment/training/training_summary.h"

namespace apex {

void TrainingSummary::Spread::Add(double value) {
  sum += value;
  ++count;
  lowest = std::min(lowest, value);
  highest = std::max(highest, value);
}

Json TrainingSummary::Spread::ToJson() const {
  return {{"mean", sum / count}, {"lowest", lowest}, {"highest", highest}};
}

void TrainingSummary::Add(int walk, const TrainedWalk& trained, bool tested) {
  for (const TrainedAgent& each : trained.agents) {
    const Agent& agent = each.agent;
    if (each.diverged) {
      diverged_.push_back(
          {{"walk", walk + 1}, {"side", NameOf(agent.side)}, {"seed", agent.seed + 1}});
      continue;
    }
    epochs_.resize(std::max(epochs_.size(), each.epochs.size()));
    for (size_t epoch = 0; epoch < each.epochs.size(); ++epoch) {
      epochs_[epoch].first.Add(each.epochs[epoch].td_error);
      epochs_[epoch].second.Add(each.epochs[epoch].validation_return);
    }
  }
  if (!tested) return;
  const Plan& plan = *trained.plan;
  const Agent& agent = trained.agents.front().agent;
  recipes_ = trained.seating.recipes;
  training_ = {{"method", NameOf(UsesRecipes(plan.settings) ? Method::kRecipes : Method::kPlain)},
               {"updates", Updates(plan.settings)},
               {"observation_size", plan.ObserverFor(agent).size()}};
  if (ActionSpace(plan.settings).carries_positions())
    training_["discount"] = plan.walks[agent.walk].discount;
}

Json TrainingSummary::ToJson() const {
  Json summary = {{"training", training_}};
  summary["training"]["diverged"] = diverged_;
  if (!recipes_.empty()) summary["recipes"] = recipes_;
  for (const auto& [td_error, validation] : epochs_) {
    summary["epochs"].push_back(
        {{"td_error", td_error.ToJson()}, {"validation_return", validation.ToJson()}});
  }
  return summary;
}

void DescribeWork(const Experiment& experiment, const WalkTrainer& trainer, Json& summary) {
  const Settings& settings = experiment.settings();
  Json actors = Json::array();
  int64_t transitions = 0;
  for (const proto::ActorReport& actor : trainer.actors().reports()) {
    transitions += actor.transitions();
    actors.push_back({{"epsilon", actor.epsilon()},
                      {"transitions", actor.transitions()},
                      {"random_actions", actor.random_actions()}});
  }
  summary["actors"] = actors;
  summary["training"].update({{"agents", trainer.agents()},
                              {"learned_samples", trainer.samples()},
                              {"transitions", transitions}});
  if (settings.split_train.empty() && settings.split_test.empty() &&
      settings.walk_mode == WalkMode::kSingle) {
    summary["split"] =
        absl::StrCat("no dates were given, so the last ", 100 * settings.split_test_share,
                     "% of the bars is the test; set them with --train and --test");
  }
}

}  // namespace apex
