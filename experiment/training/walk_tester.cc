#include "experiment/training/walk_tester.h"

#include "evaluation/explanation/importance.h"

namespace apex {

// The tries of a search may have other numbers of seeds, so it follows none of them alone.
WalkTester::WalkTester(const Experiment& experiment, const Portfolio& portfolio)
    : experiment_(experiment),
      portfolio_(portfolio),
      test_(portfolio, experiment.searches() ? 0 : experiment.settings().ensemble_seeds) {}

void WalkTester::Add(int walk, const TrainedWalk& trained, Model model) {
  const FeatureSet features{trained.plan->settings, experiment_.features[trained.chosen].tables};
  const VotingRule rule = RuleOf(model.settings);
  const Walk& spans = experiment_.walks[walk];
  summary_.Add(walk, trained, spans.test.size() > 0);
  Results& results = outcome_.results;
  if (spans.test.size() == 0) {  // A refit starts flat.
    const std::vector<Course> courses = CoursesUnder(rule, model.ensemble, features, portfolio_);
    results.refit = {
        rule, RunStrategy(portfolio_, StrategyOf(courses, model.settings), Detail::kEverything)};
    outcome_.refit = std::move(model);
    return;
  }
  model.holdings = test_.holdings();
  test_.Advance(spans.test.end, model.ensemble, features, rule);
  results.walks.push_back(
      {spans, rule, experiment_.searches() ? experiment_.tries[trained.chosen].values : Json()});
  results.rule = rule;
  chosen_ = trained.chosen;
  outcome_.model = std::move(model);
}

WalkTester::Outcome WalkTester::Finish() && {
  Results& results = outcome_.results;
  results.description = DescribeVoters(outcome_.model.ensemble);
  results.record = std::move(test_).Finish();
  results.training = summary_.ToJson();
  results.training["importance"] =
      Importance(outcome_.model, experiment_.universe, experiment_.features[chosen_],
                 results.walks.back().walk.validation);
  return std::move(outcome_);
}

}  // namespace apex
