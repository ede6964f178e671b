#include "experiment/training/experiment.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "common/machine.h"
#include "experiment/training/limits.h"
#include "rl/plan/plan_message.h"

namespace apex {
namespace {

// The size that keeps this machine's cores busy to the end. Larger groups waste less on each
// update, and an agent's result does not depend on its group.
int GroupSizeFor(const Settings& settings, int64_t agents) {
  constexpr int kOnAGpu = 32;
  if (settings.train_device != "cpu") return kOnAGpu;
  const int cores = UsableCores();
  const auto time_with = [&](int size) {
    constexpr double kOverhead = 0.5;  // Of a group's update, in agents.
    const int64_t turns = ((agents + size - 1) / size + cores - 1) / cores;
    return static_cast<double>(turns) * (size + kOverhead);
  };
  return std::ranges::min(std::views::iota(1, GroupSize(Settings()) + 1), {}, time_with);
}

// Gives every try its features. All of them then start at the same rows, so that they are judged on
// the same dates.
absl::Status AddFeatures(const std::vector<Bars>& series, Experiment& experiment,
                         Universe& universe) {
  std::map<std::string, FeatureSet> made;
  const auto key_of = [](const Try& each) { return PlainToml(each.settings, Names("features")); };
  made[key_of(experiment.tries.front())] = universe.features();
  for (const Try& each : experiment.tries) {
    const auto [place, fresh] = made.try_emplace(key_of(each));
    if (fresh) {
      ABSL_ASSIGN_OR_RETURN(const Universe other, Universe::Make(series, each.settings));
      place->second = other.features();
    }
    experiment.features.push_back({each.settings, place->second.tables});
    for (size_t i = 0; i < universe.markets.size(); ++i) {
      int& first_row = universe.markets[i].features.first_row;
      first_row = std::max(first_row, place->second.tables[i].first_row);
    }
    // The universe is about to settle its fill. Only the values that follow the features differ.
    Settings& settings = experiment.features.back().settings;
    settings.features_hours = place->second.settings.features_hours;
    settings.features_days = place->second.settings.features_days;
    settings.train_method = UsesRecipes(settings) ? Method::kRecipes : Method::kPlain;
  }
  return absl::OkStatus();
}

absl::Status CheckPrices(Experiment& experiment, Span before_test, bool tests) {
  const Universe& universe = experiment.universe;
  std::vector<Span> used;
  for (const Walk& walk : std::span(experiment.walks).subspan(experiment.trained.begin)) {
    used.push_back({walk.train.begin, walk.validation.end});
    if (tests) used.push_back(walk.test);
  }
  ABSL_RETURN_IF_ERROR(universe.CheckDates(used));

  const auto rows_of = [&](const Market& market) {
    return universe.RowsOn(market, before_test, 0);
  };
  for (const Market& market : universe.markets) {
    ABSL_RETURN_IF_ERROR(
        universe.About(market, CheckOpensToLearn(market, rows_of(market), universe.settings())));
  }
  const Market& longest = *std::ranges::max_element(
      universe.markets, {}, [&](const Market& market) { return rows_of(market).size(); });
  experiment.bar_interval = universe.settings().market_style == Style::kSwing
                                ? TypicalInterval(longest.bars, rows_of(longest))
                                : longest.file_interval;
  return absl::OkStatus();
}

// One for each try, over all of the trained walks. Tries that agree on what is fitted share it.
absl::StatusOr<std::vector<std::shared_ptr<const Plan>>> WholePlans(const Experiment& experiment) {
  constexpr auto kFitted =
      Names("features", "train.method", "train.discount", "train.validation_bars", "actor.steps");
  std::map<std::string, std::shared_ptr<const Plan>> made;
  std::vector<std::shared_ptr<const Plan>> plans;
  for (const FeatureSet& features : experiment.features) {
    std::shared_ptr<const Plan>& shared = made[PlainToml(features.settings, kFitted)];
    if (!shared) {
      const int first = experiment.trained.begin;
      ABSL_ASSIGN_OR_RETURN(Plan plan, MakePlan(experiment.universe, features,
                                                std::span(experiment.walks).subspan(first), first));
      if (!plans.empty()) plan.prices = plans.front()->prices;
      shared = std::make_shared<const Plan>(std::move(plan));
    }
    plans.push_back(shared);
  }
  return plans;
}

// Earlier walks come first, and a walk's first stage before its final.
std::vector<Plan> ListPlans(const std::vector<std::shared_ptr<const Plan>>& wholes,
                            Experiment& experiment) {
  std::vector<Plan> plans;
  if (!experiment.searches()) {
    plans = SplitByUpdates(*wholes.front());
    for (int i = 0; i < std::ssize(plans); ++i)
      experiment.stages.insert(experiment.stages.end(), plans[i].walks.size(), {{i}, {}});
    return plans;
  }
  constexpr int kFirstStagePart = 5;
  const bool screens = FinalistsOf(experiment.tries) < std::ssize(experiment.tries);
  for (int walk = 0; walk < experiment.trained.size(); ++walk) {
    const auto add = [&](Ints& stage, int part) {
      for (size_t i = 0; i < wholes.size(); ++i) {
        stage.push_back(static_cast<int>(plans.size()));
        Settings& settings =
            plans
                .emplace_back(PartOf(*wholes[i], {walk, walk + 1}, experiment.features[i].settings))
                .settings;
        settings.train_updates = std::max(1, Updates(settings) / part);
        // Only the best or the last snapshot counts in a first stage, so it needs few of them.
        if (part > 1 && settings.ensemble_snapshots == Snapshots::kLast) settings.train_epochs = 1;
      }
    };
    Experiment::Stages& stages = experiment.stages.emplace_back();
    add(stages.first, screens ? kFirstStagePart : 1);
    if (screens) add(stages.final, 1);
  }
  return plans;
}

absl::Status CheckLimits(const Experiment& experiment, double table_bytes) {
  constexpr size_t kMostTrainings = 20'000;
  const size_t trainings = experiment.tries.size() * experiment.trained.size();
  if (experiment.searches() && trainings > kMostTrainings) {
    return BadInput("the search would train ", trainings,
                    " ensembles over its walks, and the limit is ", kMostTrainings,
                    "; lower --tries");
  }
  for (const auto& [settings, tables] : experiment.features) {
    ABSL_RETURN_IF_ERROR(CheckMemory(settings, tables.front().Width(), trainings, table_bytes));
    ABSL_RETURN_IF_ERROR(CheckModelSize(settings, tables.front().Width()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Experiment> PrepareExperiment(std::vector<Bars> series, std::vector<Try> tries,
                                             std::optional<Span> walks) {
  Experiment experiment;
  experiment.tries = std::move(tries);
  const Settings& given = experiment.tries.front().settings;
  const std::vector<Bars> for_other_tries =
      experiment.tries.size() > 1 ? series : std::vector<Bars>();
  Span before_test;
  const auto plan_walks = [&](Universe& made) -> absl::StatusOr<Span> {
    ABSL_RETURN_IF_ERROR(AddFeatures(for_other_tries, experiment, made));
    experiment.calendar = walks ? CalendarAhead(made) : made.calendar;
    ABSL_ASSIGN_OR_RETURN(experiment.walks,
                          PlanWalks(experiment.calendar, made.FirstDate(), given));
    before_test = {experiment.walks.front().train.begin, experiment.walks.front().validation.end};
    return before_test;
  };
  ABSL_ASSIGN_OR_RETURN(
      experiment.universe,
      Universe::Make(std::move(series), given, {.dates_that_settle_the_fill = plan_walks}));
  const Settings& settings = experiment.settings();

  if (settings.train_refit)
    experiment.walks.push_back(RefitWalk(experiment.calendar, experiment.walks.back(), settings));
  experiment.trained = walks.value_or(Span{0, static_cast<int>(experiment.walks.size())});
  if (experiment.trained.end > std::ssize(experiment.walks))
    return BadInput("the prices end before the walks that are due");
  experiment.walks.resize(experiment.trained.end);

  const int64_t agents = std::ssize(experiment.tries) * experiment.trained.size() *
                         std::ssize(SidesOf(settings)) * settings.ensemble_seeds;
  for (FeatureSet& features : experiment.features) {
    features.settings.data_day_start = settings.data_day_start;
    features.settings.market_fill = settings.market_fill;
    features.settings.train_group_size =
        settings.train_group_size.value_or(GroupSizeFor(settings, agents));
  }
  ABSL_RETURN_IF_ERROR(CheckLimits(experiment, 0));
  ABSL_RETURN_IF_ERROR(CheckPrices(experiment, before_test, !walks));

  {
    ABSL_ASSIGN_OR_RETURN(const auto wholes, WholePlans(experiment));
    experiment.message =
        std::make_shared<const proto::Workload>(ToProto(Workload(ListPlans(wholes, experiment))));
  }
  ABSL_RETURN_IF_ERROR(
      CheckLimits(experiment, static_cast<double>(experiment.message->ByteSizeLong())));
  ABSL_ASSIGN_OR_RETURN(Workload workload, FromProto(experiment.message));
  experiment.workload = std::make_shared<const Workload>(std::move(workload));
  return experiment;
}

absl::StatusOr<Portfolio> PortfolioOf(const Experiment& experiment) {
  const size_t tested = experiment.walks.size() - (experiment.settings().train_refit ? 1 : 0);
  return Portfolio::Make(experiment.universe, {experiment.walks.front().test.begin,
                                               experiment.walks[tested - 1].test.end});
}

}  // namespace apex
