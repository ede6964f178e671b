#include "experiment/backtests.h"

#include <future>

#include "common/settings/difference.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "evaluation/backtest/baselines.h"
#include "evaluation/positions/foresight.h"
#include "evaluation/positions/user_positions.h"
#include "evaluation/positions/votes_file.h"
#include "experiment/model_use.h"
#include "experiment/results.h"
#include "experiment/stored_run.h"
#include "market/features/features.h"
#include "model/q_function.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

// The dates that --test names, or all dates, as far as they lie within `possible`.
absl::StatusOr<Span> DatesToTest(const Universe& universe, Span possible) {
  const Bars& calendar = universe.calendar;
  ABSL_ASSIGN_OR_RETURN(Span span, FindSpan(calendar, universe.settings().split_test, "test"));
  span = {std::max(span.begin, possible.begin), std::min(span.end, possible.end)};
  if (span.size() >= 2) return span;
  return BadInput(
      "too few bars to test on: ", std::max(0, span.size()), " where 2 are needed",
      possible.size() > 0 ? ". Trading is possible from " + Describe(calendar, possible) : "");
}

// Checks the dates, lets `trade` trade them, and writes the results.
absl::StatusOr<std::string> Test(const BacktestRequest& request, const Universe& universe,
                                 Span possible,
                                 absl::FunctionRef<void(const Portfolio&, Results&)> trade,
                                 const Ints& first_rows = {}) {
  ABSL_ASSIGN_OR_RETURN(const Span dates, DatesToTest(universe, possible));
  ABSL_RETURN_IF_ERROR(universe.CheckDates({&dates, 1}));
  ABSL_ASSIGN_OR_RETURN(const Portfolio portfolio, Portfolio::Make(universe, dates, first_rows));
  Results results;
  results.prices = request.prices;
  trade(portfolio, results);
  std::string text;
  ABSL_RETURN_IF_ERROR(FillOutputFolder(request.out, [&]() -> absl::Status {
    ABSL_RETURN_IF_ERROR(
        WriteFile(request.out / kSettingsFile, CommentedToml(universe.settings())));
    ABSL_ASSIGN_OR_RETURN(text, WriteResults(request.out, portfolio, results));
    return absl::OkStatus();
  }));
  return text;
}

// Nothing is fitted, so the opens of the test itself may settle the fill.
absl::StatusOr<Universe> UniverseWithoutFeatures(const Paths& prices, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series, ReadSymbols(prices, WithoutFeatures(settings)));
  const auto test = [](const Universe& made) { return DatesToTest(made, made.calendar.all()); };
  return Universe::Make(std::move(series), settings,
                        {.features = false, .dates_that_settle_the_fill = test});
}

// Without --test, a model trades its own test span, and a refit trades what came after it. A file
// that ends too soon for that is traded from its start.
Span DatesForModel(const Universe& universe, const Model& model) {
  const Bars& calendar = universe.calendar;
  const int lead = ActionSpace(model.settings).lead_rows();
  Span possible{universe.FirstDate() + lead, calendar.size()};
  if (!universe.settings().split_test.empty()) return possible;
  const int own_test = calendar.RowAt(model.test_from);
  const int after = model.is_refit() ? LastSeenRow(calendar, model) + lead : own_test;
  const int begin = after + 2 <= calendar.size() ? after : own_test;
  if (begin + 2 <= calendar.size()) possible.begin = std::max(possible.begin, begin);
  return possible;
}

// The part of `dates` that the model was trained or chosen on, in words, or nothing.
std::string OverlapWithTraining(const Bars& calendar, Span dates, const Model& model) {
  const Span seen{std::max(dates.begin, calendar.RowAt(FloorTo(model.seen_from, StampUnit(model)))),
                  std::min(dates.end, LastSeenRow(calendar, model) + 1)};
  // The row of the first decision earns nothing, so the model may have seen that one.
  const int first_decision = ActionSpace(model.settings).DecisionRows(dates).begin;
  return seen.size() > 0 && seen.end > first_decision + 1 ? Describe(calendar, seen) : "";
}

// Where --test is given, the last positions are held for as long as it asks.
Span DatesForPositions(const Universe& universe, const UserPositions& positions, bool is_a_record) {
  const bool open = !universe.settings().split_test.empty() && !is_a_record;
  return {positions.dates.begin, open ? universe.calendar.size() : positions.dates.end};
}

// `source` is the run whose record the file is, if that is known. `describe` completes the results.
absl::StatusOr<std::string> TestPositions(const BacktestRequest& request, const fs::path& file,
                                          const Settings& given, const StoredRun* source,
                                          absl::FunctionRef<void(Results&)> describe) {
  auto reading = std::async([&] { return ReadPositionTable(file, given); });
  ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series,
                        ReadSymbols(request.prices, WithoutFeatures(given)));
  ABSL_ASSIGN_OR_RETURN(PositionTable table, reading.get());
  const bool is_a_record = table.is_a_record;
  if (!is_a_record) source = nullptr;

  UserPositions positions;
  const auto match = [&](const Universe& made) -> absl::StatusOr<Span> {
    ABSL_ASSIGN_OR_RETURN(positions,
                          Within(file.string(), MatchPositions(std::exchange(table, {}), made)));
    // A run has settled its fill already.
    return source != nullptr ? Span{}
                             : DatesToTest(made, DatesForPositions(made, positions, is_a_record));
  };
  ABSL_ASSIGN_OR_RETURN(
      const Universe universe,
      Universe::Make(
          std::move(series), source != nullptr ? source->WithItsFill(given) : given,
          {.features = false,
           .dates_that_settle_the_fill = match,
           .next_close_symbols = source != nullptr ? source->NextCloseSymbols() : Strings()}));
  const Span possible = DatesForPositions(universe, positions, is_a_record);
  ABSL_ASSIGN_OR_RETURN(const Span dates, DatesToTest(universe, possible));
  std::string doubt = source != nullptr ? source->summary["evidence"].value("doubt", "") : "";
  if (source == nullptr) {
    ABSL_ASSIGN_OR_RETURN(
        doubt, Within(file.string(), CheckForesight(universe, dates, positions.targets)));
  }

  const bool weights = !is_a_record || (source != nullptr && source->summary["market"].value(
                                                                 "targets_are_weights", false));
  const auto trade = [&](const Portfolio& portfolio, Results& results) {
    results.strategy = StrategyOf(positions, portfolio,
                                  weights ? Strategy::Kind::kWeights : Strategy::Kind::kPositions);
    results.doubt = doubt;
    results.remarks = positions.remarks;
    if (source != nullptr && source->summary["test"].value("overlaps_training", false))
      results.overlap = "dates";
    describe(results);
  };
  return Test(request, universe, possible, trade, is_a_record ? positions.first_rows : Ints());
}

}  // namespace

absl::StatusOr<std::string> BacktestPositions(const BacktestRequest& request,
                                              const fs::path& file) {
  ABSL_ASSIGN_OR_RETURN(const Settings given, request.load_settings({}));
  const absl::StatusOr<StoredRun> source = StoredRun::Open(fs::absolute(file).parent_path());
  return TestPositions(request, file, given, source.ok() ? &*source : nullptr,
                       [&](Results& results) {
                         results.description = "the positions in " + file.filename().string();
                       });
}

absl::StatusOr<std::string> BacktestRun(const BacktestRequest& request, const fs::path& folder) {
  ABSL_ASSIGN_OR_RETURN(const StoredRun run, StoredRun::Open(folder));
  if (!run.summary.contains("look"))
    return BadInput(folder.string(), " scores a fixed rule; give its --policy again");
  ABSL_ASSIGN_OR_RETURN(Settings given, request.load_settings(run.settings));
  constexpr auto kStrategy = Names("split", "market.style", "market.fill", "market.point_value",
                                   "market.stop_loss", "sizing");
  if (const auto difference = FirstDifference(run.settings, given, kStrategy)) {
    return BadInput("--run scores a run again at other costs, but ", difference->second,
                    " makes it another strategy, and so another look. For that, use --positions ",
                    run.RecordFile().string());
  }
  given.split_test.clear();  // The record has the dates.
  return TestPositions(request, run.RecordFile(), given, &run, [&](Results& results) {
    results.description = absl::StrCat("the decisions of ",
                                       fs::canonical(folder).filename().string(), ", scored again");
    results.scored_again = run.summary;
  });
}

absl::StatusOr<std::string> BacktestModel(const BacktestRequest& request, const fs::path& file) {
  PrepareComputeThread();
  ABSL_ASSIGN_OR_RETURN(const Model model, ReadModel(file));
  ABSL_ASSIGN_OR_RETURN(const Settings given, request.load_settings(model.settings));
  ABSL_ASSIGN_OR_RETURN(const Universe universe, UniverseForModel(request.prices, given, model));
  const auto trade = [&](const Portfolio& portfolio, Results& results) {
    results.description =
        absl::StrCat(file.filename().string(), ", ", DescribeVoters(model.ensemble));
    results.overlap = OverlapWithTraining(universe.calendar, portfolio.dates, model);
    OutOfSample test(portfolio, model.settings.ensemble_seeds);
    test.Advance(portfolio.dates.end, model.ensemble, universe.features(),
                 results.rule.emplace(RuleOf(universe.settings())));
    results.record = std::move(test).Finish();
  };
  return Test(request, universe, DatesForModel(universe, model), trade);
}

absl::StatusOr<std::string> BacktestVotes(const BacktestRequest& request, const fs::path& file) {
  Settings paper;
  paper.market_style = Style::kIntraday;
  ABSL_ASSIGN_OR_RETURN(Settings given, request.load_settings(paper));
  if (given.market_style != Style::kIntraday) {
    return BadInput("a votes row is traded from its day's open to its close, so --votes needs ",
                    "market.style = \"intraday\"");
  }
  // There is no validation span to choose a threshold on, so auto means the Multi-DQN paper's.
  given.ensemble_threshold = given.ensemble_threshold.value_or(0.7);
  ABSL_ASSIGN_OR_RETURN(const Universe universe, UniverseWithoutFeatures(request.prices, given));
  if (universe.several()) {
    return BadInput(
        "--votes takes one symbol; give its file alone, or pick it with --set data.symbol=NAME");
  }
  const Settings& settings = universe.settings();
  const Market& market = universe.markets[0];
  ABSL_ASSIGN_OR_RETURN(FileVotes votes, FileVotes::Read(file, market.bars, settings));
  return Test(request, universe, votes.span(), [&](const Portfolio& portfolio, Results& results) {
    results.description = "the votes in " + file.filename().string();
    results.doubt = votes.doubt();
    OutOfSample test(portfolio, 0);
    test.Advance(0, portfolio.dates.end, votes, results.rule.emplace(RuleOf(settings)));
    results.record = std::move(test).Finish();
  });
}

absl::StatusOr<std::string> BacktestPolicy(const BacktestRequest& request,
                                           const std::string& policy) {
  ABSL_ASSIGN_OR_RETURN(const Settings given, request.load_settings({}));
  ABSL_ASSIGN_OR_RETURN(const Universe universe, UniverseWithoutFeatures(request.prices, given));
  const auto trade = [&](const Portfolio& portfolio, Results& results) {
    results.description = policy;
    results.is_trial = false;
    if (policy == "momentum") {
      results.strategy = Momentum(portfolio);
    } else if (policy == "moving_average") {
      results.strategy = MovingAverage(portfolio);
    } else {
      results.strategy = policy == "long" ? Constant(1) : BuyAndHold();
    }
  };
  return Test(request, universe, universe.calendar.all(), trade);
}

}  // namespace apex
