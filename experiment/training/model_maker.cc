#include "experiment/training/model_maker.h"

#include "evaluation/ensemble/network_votes.h"

namespace apex {

ModelMaker::ModelMaker(const Experiment& experiment, const Json& evidence)
    : experiment_(experiment), chooser_(experiment.settings()) {
  if (evidence.size() != chooser_.candidates().size()) return;
  for (size_t i = 0; RuleChooser::Candidate& candidate : chooser_.candidates()) {
    const Json& own = evidence[i++];
    candidate = {candidate.rule, own.at("leads").get<Doubles>(), own.at("lead").get<double>(),
                 own.at("variance").get<double>()};
  }
}

Json ModelMaker::Evidence() {
  // A date's own lead matters again only if a later validation span has that date too.
  const bool overlap =
      experiment_.settings().walk_validation_days > experiment_.settings().walk_test_days;
  Json evidence = Json::array();
  for (const RuleChooser::Candidate& candidate : chooser_.candidates()) {
    evidence.push_back({{"lead", candidate.lead},
                        {"variance", candidate.variance},
                        {"leads", overlap ? candidate.leads : Doubles()}});
  }
  return evidence;
}

Model ModelMaker::Make(int walk, const TrainedWalk& trained) {
  const Universe& universe = experiment_.universe;
  const std::vector<Walk>& walks = experiment_.walks;
  const Settings& settings = trained.plan->settings;
  const FeatureSet& features = experiment_.features[trained.chosen];
  const Rules rules(settings);
  for (const Market& market : universe.markets) {
    const Span rows = universe.TradableRows(market, walks[walk].validation);
    if (rows.size() == 0) continue;
    const MarketTable table = universe.SeenWith(features, market);
    NetworkVotes votes(table, settings, trained.seating.ensemble, rules.actions.DecisionRows(rows));
    votes.EvaluateAhead();
    chooser_.Score(votes, {market.prices, rules}, rows,
                   universe.DatesOf(market, rows, walks.front().validation.begin));
  }
  const VotingRule rule = chooser_.Choose();

  // The rule was chosen on every walk's validation span so far. A refit keeps the date of the test
  // before it.
  const std::vector<Time>& time = experiment_.calendar.time;
  const Span test = walks[walks[walk].test.size() > 0 ? walk : walk - 1].test;
  Model model{settings,
              experiment_.bar_interval,
              time[walks.front().train.begin],
              time[walks[walk].validation.end - 1],
              time[test.begin],
              ColumnsOf(features.tables.front()),
              trained.seating.ensemble,
              {},
              settings.market_fill ? Strings() : universe.NextCloseSymbols()};
  model.settings.ensemble_threshold = rule.threshold;
  if (!rules.actions.carries_positions()) model.settings.ensemble_kind = rule.kind;
  return model;
}

}  // namespace apex
