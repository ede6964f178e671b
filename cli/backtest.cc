// `apex backtest` scores a model, a votes file or a fixed policy, without training.
#include <iostream>

#include "cli/commands.h"
#include "common/storage/files.h"
#include "evaluation/backtest/baselines.h"
#include "evaluation/ensemble/votes_file.h"
#include "experiment/model_use.h"
#include "experiment/results.h"
#include "market/features/features.h"
#include "model/q_function.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  Paths prices;
  fs::path out;
  fs::path model;
  fs::path votes;
  std::string policy;
  SettingsOptions settings;
};

// On the part of the span that --test names, or of the calendar, that lies within `possible`.
absl::StatusOr<Portfolio> PortfolioToTest(const Universe& universe, const Settings& settings,
                                          Span possible, bool features) {
  const Bars& calendar = universe.calendar;
  ABSL_ASSIGN_OR_RETURN(Span span, FindSpan(calendar, settings.split_test, "test"));
  span = {std::max(span.begin, possible.begin), std::min(span.end, possible.end)};
  if (span.size() < 2) {
    return BadInput(
        "too few bars to test on: ", std::max(0, span.size()), " where 2 are needed",
        possible.size() > 0 ? ". Trading is possible from " + Describe(calendar, possible) : "");
  }
  ABSL_RETURN_IF_ERROR(CheckDates(universe, {&span, 1}, settings, features));
  return Portfolio::Make(universe, span, settings, features);
}

absl::StatusOr<Universe> UniverseWithoutFeatures(const Paths& prices, Settings& settings) {
  Settings bare = settings;
  DropFeatures(bare);
  ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series, ReadSymbols(prices, bare));
  ABSL_ASSIGN_OR_RETURN(Universe universe, MakeUniverse(std::move(series), bare));
  settings.data_day_start = bare.data_day_start;
  return universe;
}

absl::Status Write(const Arguments& arguments, const Portfolio& portfolio, const Settings& settings,
                   Results& results) {
  results.prices = arguments.prices;
  return FillOutputFolder(arguments.out, [&]() -> absl::Status {
    ABSL_RETURN_IF_ERROR(WriteFile(arguments.out / "settings.toml", CommentedToml(settings)));
    ABSL_ASSIGN_OR_RETURN(const std::string text,
                          WriteResults(arguments.out, portfolio, settings, results));
    std::cout << text << "Report:  " << (arguments.out / "report.html").string() << '\n';
    return absl::OkStatus();
  });
}

absl::Status TestModel(const Arguments& arguments) {
  PrepareComputeThread();
  ABSL_ASSIGN_OR_RETURN(Model model, ReadModel(arguments.model));
  ABSL_ASSIGN_OR_RETURN(Settings settings, arguments.settings.Load(model.settings));
  ABSL_ASSIGN_OR_RETURN(Universe universe, UniverseForModel(arguments.prices, settings, model));
  const Bars& calendar = universe.calendar;
  // A swing test begins with a decision, and an intraday one with the day after a decision.
  const int first_trade = settings.market_style == Style::kIntraday ? 1 : 0;
  Span possible{universe.FirstDate() + first_trade, calendar.size()};
  if (settings.split_test.empty()) {
    // The model's own test or, for a refit, what came after it. The file may end too soon for that.
    const int own_test = calendar.RowAt(model.test_from);
    const int after = model.is_refit() ? LastSeenRow(calendar, model) + first_trade : own_test;
    const int begin = after + 2 <= calendar.size() ? after : own_test;
    if (begin + 2 <= calendar.size()) possible.begin = std::max(possible.begin, begin);
  }
  ABSL_ASSIGN_OR_RETURN(const Portfolio portfolio,
                        PortfolioToTest(universe, settings, possible, true));

  Results results;
  results.strategy =
      absl::StrCat(arguments.model.filename().string(), ", ", DescribeVoters(model.ensemble));
  results.fill = SettleFill(universe, {}, model.settings);  // The model settled it in training.
  // A swing test earns nothing on its first bar, so the model may have seen that one.
  const Span seen{
      std::max(portfolio.dates.begin, calendar.RowAt(FloorTo(model.seen_from, StampUnit(model)))),
      std::min(portfolio.dates.end, LastSeenRow(calendar, model) + 1)};
  if (seen.size() > 0 && seen.end > portfolio.dates.begin + 1 - first_trade) {
    results.overlap = Describe(calendar, seen);
  }
  PortfolioTest test(portfolio);
  test.Advance(portfolio.dates.end, model.ensemble, results.rule.emplace(RuleOf(settings)));
  results.records = std::move(test).Finish();
  return Write(arguments, portfolio, settings, results);
}

// Where nothing is trained, the test's own opens settle the fill.
std::string SettleFillOnTest(Universe& universe, Portfolio& portfolio, Settings& settings) {
  std::string words = SettleFill(universe, portfolio.dates, settings);
  portfolio.sleeve_settings.market_fill = settings.market_fill;
  return words;
}

absl::Status TestVotes(const Arguments& arguments) {
  Settings paper;
  paper.market_style = Style::kIntraday;
  ABSL_ASSIGN_OR_RETURN(Settings settings, arguments.settings.Load(paper));
  if (settings.market_style != Style::kIntraday) {
    return BadInput("a votes row is traded from its day's open to its close, so --votes needs ",
                    "market.style = \"intraday\"");
  }
  // There is no validation data to choose on, so it is the authors' own.
  settings.ensemble_threshold = settings.ensemble_threshold.value_or(0.7);
  ABSL_ASSIGN_OR_RETURN(Universe universe, UniverseWithoutFeatures(arguments.prices, settings));
  if (universe.several())
    return BadInput(
        "--votes takes one symbol; give its file alone, or pick it with --set data.symbol=NAME");
  const Market& market = universe.markets[0];
  ABSL_ASSIGN_OR_RETURN(FileVotes votes, FileVotes::Read(arguments.votes, market.bars, settings));
  ABSL_ASSIGN_OR_RETURN(Portfolio portfolio,
                        PortfolioToTest(universe, settings, votes.span(), false));
  Results results;
  results.strategy = "the votes in " + arguments.votes.filename().string();
  results.doubt = votes.doubt();
  results.fill = SettleFillOnTest(universe, portfolio, settings);
  OutOfSample test(market, settings, portfolio.dates, 0);
  test.Advance(portfolio.dates.end, votes, results.rule.emplace(RuleOf(settings)));
  results.records.push_back(std::move(test).Finish());
  return Write(arguments, portfolio, settings, results);
}

absl::Status TestPolicy(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(Settings settings, arguments.settings.Load());
  ABSL_ASSIGN_OR_RETURN(Universe universe, UniverseWithoutFeatures(arguments.prices, settings));
  ABSL_ASSIGN_OR_RETURN(Portfolio portfolio,
                        PortfolioToTest(universe, settings, universe.calendar.all(), false));
  Results results;
  results.strategy = arguments.policy;
  results.is_trial = false;
  results.fill = SettleFillOnTest(universe, portfolio, settings);
  const auto policy = arguments.policy == "buy_and_hold" ? BuyAndHold : MovingAverage;
  const Rules rules(portfolio.sleeve_settings);
  for (const Sleeve& sleeve : portfolio.sleeves) {
    results.records.emplace_back().strategy = policy(sleeve.market->prices, rules, sleeve.rows);
  }
  return Write(arguments, portfolio, settings, results);
}

}  // namespace

ProgramBody DeclareBacktest(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("prices", arguments->prices, "Price files")->required()->type_name("FILE");
  command.add_option("--out", arguments->out, "The folder to make")->required()->type_name("DIR");
  arguments->settings.AddFlag(command, "--test", "split.test", "C:D", "Dates to test on");
  arguments->settings.AddTo(command);
  CLI::App& what = *command.add_option_group("What to test")->require_option(1);
  what.add_option("--model", arguments->model, "A run's model file")->type_name("FILE");
  what.add_option("--votes", arguments->votes,
                  "A day a row, a voter a column: 0 out, 1 long, 2 short")
      ->type_name("FILE");
  what.add_option("--policy", arguments->policy, "A fixed rule")
      ->check(CLI::IsMember({"buy_and_hold", "moving_average"}));
  return [arguments] {
    if (!arguments->policy.empty()) return TestPolicy(*arguments);
    return arguments->votes.empty() ? TestModel(*arguments) : TestVotes(*arguments);
  };
}

}  // namespace apex
