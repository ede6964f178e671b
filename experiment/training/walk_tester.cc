#include "experiment/training/walk_tester.h"

#include <algorithm>

#include "common/log.h"
#include "evaluation/ensemble/network_votes.h"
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

}  // namespace

void WalkTester::Spread::Add(double value) {
  sum += value;
  ++count;
  lowest = std::min(lowest, value);
  highest = std::max(highest, value);
}

Json WalkTester::Spread::ToJson() const {
  return {{"mean", sum / count}, {"lowest", lowest}, {"highest", highest}};
}

WalkTester::WalkTester(const Experiment& experiment, const Portfolio& portfolio)
    : experiment_(experiment),
      portfolio_(portfolio),
      settings_(experiment.plan->settings),
      chooser_(settings_),
      test_(portfolio),
      epochs_(Epochs(settings_)) {}

Panel WalkTester::SeatByWeight(Side side, const std::vector<const TrainedAgent*>& agents) {
  const std::vector<double> weights = WeighRecipes(*experiment_.plan, agents);
  const std::vector<int> holders = ShareSeats(weights, Seats(settings_));
  Panel panel{side, {}, {}};
  for (const int holder : holders) {
    panel.voters.push_back(static_cast<int>(panel.voters.size()));
    std::ranges::copy(agents[holder]->snapshots, std::back_inserter(panel.weights));
  }
  for (int i = 0; i < std::ssize(agents) && experiment_.walks[walk_].test.size() > 0; ++i) {
    const Recipe recipe = RecipeOf(agents[i]->agent.seed);
    recipes_.push_back(
        {{"side", NameOf(side)},
         {"memory", recipe.memory == Recipe::kWholeWindow ? Json() : Json(recipe.memory)},
         {"penalty", recipe.penalty},
         {"weight", weights[i]},
         {"seats", std::ranges::count(holders, i)}});
  }
  return panel;
}

absl::StatusOr<Ensemble> WalkTester::Assemble(const std::vector<TrainedAgent>& agents) {
  Ensemble ensemble{experiment_.plan->walks[walk_].scaling, Seats(settings_), {}};
  if (experiment_.walks[walk_].test.size() > 0) recipes_.clear();
  for (const Side side : SidesOf(settings_)) {
    std::vector<const TrainedAgent*> sound;
    for (const TrainedAgent& trained : agents) {
      if (trained.agent.side == side && !trained.diverged) sound.push_back(&trained);
    }
    if (sound.empty()) {
      return BadInput("every ", NameOf(side), " agent of walk ", walk_ + 1,
                      " diverged; lower train.learning_rate");
    }
    ensemble.panels.push_back(UsesRecipes(settings_)
                                  ? SeatByWeight(side, sound)
                                  : SeatEqually(side, sound, SnapshotsPerSeed(settings_)));
  }
  return ensemble;
}

void WalkTester::TestWalk(Ensemble ensemble) {
  const Universe& universe = experiment_.universe;
  const Walk& walk = experiment_.walks[walk_];
  const Rules rules(settings_);
  for (const Market& market : universe.markets) {
    const Span rows = universe.TradableRows(market, walk.validation);
    if (rows.size() == 0) continue;
    NetworkVotes votes(market, settings_, ensemble, rules.actions.DecisionRows(rows));
    votes.EvaluateAhead();
    chooser_.Score(votes, {market.prices, rules}, rows,
                   universe.DatesOf(market, rows, experiment_.walks.front().validation.begin));
  }
  const VotingRule rule = chooser_.Choose();
  const bool tested = walk.test.size() > 0;
  std::map<std::string, Time> long_since;  // A refit starts flat.
  if (tested) {
    long_since = test_.LongSince();
    test_.Advance(walk.test.end, ensemble, rule);
    outcome_.results.walks.push_back({walk, rule});
    outcome_.results.rule = rule;
  } else {
    outcome_.results.refit = {rule, TradeUnder(rule, ensemble, portfolio_)};
  }
  // The rule was chosen on every walk's validation span so far.
  const std::vector<Time>& time = universe.calendar.time;
  Model model{settings_,
              experiment_.bar_interval,
              time[experiment_.walks.front().train.begin],
              time[walk.validation.end - 1],
              tested ? time[walk.test.begin] : outcome_.model.test_from,
              ColumnsOf(universe.markets.front().features),
              std::move(ensemble),
              long_since,
              settings_.market_fill ? Strings() : universe.NextCloseSymbols()};
  model.settings.ensemble_threshold = rule.threshold;
  if (!rules.actions.carries_positions()) model.settings.ensemble_kind = rule.kind;
  (tested ? outcome_.model : outcome_.refit.emplace()) = std::move(model);
}

absl::Status WalkTester::Add(TrainedAgent trained) {
  const Agent agent = trained.agent;
  if (trained.diverged) {
    Warn(absl::StrCat("the ", NameOf(agent.side), " agent of walk ", agent.walk + 1, ", seed ",
                      agent.seed + 1, " diverged, and does not vote"));
    diverged_.push_back(
        {{"walk", agent.walk + 1}, {"side", NameOf(agent.side)}, {"seed", agent.seed + 1}});
  } else {
    for (size_t epoch = 0; epoch < epochs_.size(); ++epoch) {
      epochs_[epoch].first.Add(trained.epochs[epoch].td_error);
      epochs_[epoch].second.Add(trained.epochs[epoch].validation_return);
    }
  }
  waiting_[agent.walk].push_back(std::move(trained));
  for (; waiting_[walk_].size() == SidesOf(settings_).size() * settings_.ensemble_seeds; ++walk_) {
    ABSL_ASSIGN_OR_RETURN(Ensemble ensemble, Assemble(waiting_.extract(walk_).mapped()));
    TestWalk(std::move(ensemble));
  }
  return absl::OkStatus();
}

WalkTester::Outcome WalkTester::Finish() && {
  Results& results = outcome_.results;
  results.strategy = DescribeVoters(outcome_.model.ensemble);
  results.records = std::move(test_).Finish();
  results.training["training"] = {{"diverged", diverged_}};
  if (!recipes_.empty()) results.training["recipes"] = recipes_;
  for (const auto& [td_error, validation] : epochs_) {
    results.training["epochs"].push_back(
        {{"td_error", td_error.ToJson()}, {"validation_return", validation.ToJson()}});
  }
  return std::move(outcome_);
}

}  // namespace apex
