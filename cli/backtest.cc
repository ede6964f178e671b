// `apex backtest` scores a model, a votes file or a fixed policy, without training.
#include <iostream>

#include "cli/commands.h"
#include "common/files.h"
#include "evaluation/baselines.h"
#include "evaluation/model_use.h"
#include "evaluation/network_votes.h"
#include "evaluation/results.h"
#include "evaluation/votes_file.h"
#include "market/reader/price_file.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  fs::path prices;
  fs::path out;
  fs::path model;
  fs::path votes;
  std::string policy;
  SettingsOptions settings;
};

// The part of the span that --test names, or of the file, that lies within `possible`.
absl::StatusOr<Span> TestSpan(const Market& market, const Settings& settings, Span possible,
                              int history) {
  ABSL_ASSIGN_OR_RETURN(Span span, FindSpan(market.bars, settings.split_test, "test"));
  span = {std::max(span.begin, possible.begin), std::min(span.end, possible.end)};
  if (span.size() < 2) {
    return BadInput(
        "too few bars to test on: ", std::max(0, span.size()), " where 2 are needed",
        possible.size() > 0 ? ". Trading is possible from " + Describe(market.bars, possible) : "");
  }
  ABSL_RETURN_IF_ERROR(CheckFaults(market.bars, span, history));
  ABSL_RETURN_IF_ERROR(CheckTradable(market, span, settings));
  return span;
}

absl::StatusOr<Market> MarketWithoutModel(const fs::path& prices, Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(Bars bars, ReadBars(prices, settings));
  return MakeMarket(std::move(bars), settings);
}

void Trade(const Market& market, const Settings& settings, Span span, Electorate& electorate,
           int seeds, Results& results) {
  OutOfSample test(market, settings, span, seeds);
  test.Advance(span.end, electorate, results.rule.emplace(RuleOf(settings)));
  results.record = std::move(test).Finish();
}

absl::Status Write(const Arguments& arguments, const Market& market, const Settings& settings,
                   Results& results) {
  results.prices = arguments.prices;
  ABSL_RETURN_IF_ERROR(MakeOutputFolder(arguments.out));
  ABSL_RETURN_IF_ERROR(WriteFile(arguments.out / "settings.toml", CommentedToml(settings)));
  ABSL_ASSIGN_OR_RETURN(const std::string text,
                        WriteResults(arguments.out, market, settings, results));
  std::cout << text << "Report:  " << (arguments.out / "report.html").string() << '\n';
  return absl::OkStatus();
}

absl::Status TestModel(const Arguments& arguments) {
  PrepareComputeThread();
  ABSL_ASSIGN_OR_RETURN(Model model, ReadModel(arguments.model));
  ABSL_ASSIGN_OR_RETURN(Settings settings, arguments.settings.Load(model.settings));
  ABSL_ASSIGN_OR_RETURN(Market market, MarketForModel(arguments.prices, settings, model));
  const Bars& bars = market.bars;
  const int history = market.features.first_row;
  Span possible{history + (settings.market_style == Style::kIntraday ? 1 : 0), bars.size()};
  const int unseen = bars.RowAt(model.test_from);
  if (settings.split_test.empty() && unseen + 2 <= bars.size())
    possible.begin = std::max(possible.begin, unseen);
  ABSL_ASSIGN_OR_RETURN(const Span span, TestSpan(market, settings, possible, history));

  Results results;
  results.strategy =
      absl::StrCat(arguments.model.filename().string(), ", ", DescribeVoters(model.ensemble));
  results.fill = SettleFill(market, {}, settings);  // The model settled it in training.
  const Span seen{std::max(span.begin, bars.RowAt(model.seen_from)),
                  std::min(span.end, bars.RowAt(model.seen_until + 1))};
  if (seen.size() > 0) results.overlap = Describe(bars, seen);
  NetworkVotes votes(market, settings, model.ensemble, DecisionRows(span, settings.market_style));
  Trade(market, settings, span, votes, settings.ensemble_seeds, results);
  return Write(arguments, market, settings, results);
}

absl::Status TestVotes(const Arguments& arguments) {
  Settings paper;
  paper.market_style = Style::kIntraday;
  ABSL_ASSIGN_OR_RETURN(Settings settings, arguments.settings.Load(paper));
  if (settings.market_style != Style::kIntraday) {
    return BadInput(
        "a votes row is traded from its day's open to its close, so --votes needs market.style = "
        "\"intraday\"");
  }
  // There is no validation data to choose on, so it is the authors' own.
  settings.ensemble_threshold = settings.ensemble_threshold.value_or(0.7);
  ABSL_ASSIGN_OR_RETURN(Market market, MarketWithoutModel(arguments.prices, settings));
  ABSL_ASSIGN_OR_RETURN(FileVotes votes, FileVotes::Read(arguments.votes, market.bars, settings));
  ABSL_ASSIGN_OR_RETURN(const Span span, TestSpan(market, settings, votes.span(), 0));
  Results results;
  results.strategy = "the votes in " + arguments.votes.filename().string();
  results.fill = SettleFill(market, span, settings);
  Trade(market, settings, span, votes, 0, results);
  return Write(arguments, market, settings, results);
}

absl::Status TestPolicy(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(Settings settings, arguments.settings.Load());
  ABSL_ASSIGN_OR_RETURN(Market market, MarketWithoutModel(arguments.prices, settings));
  ABSL_ASSIGN_OR_RETURN(const Span span, TestSpan(market, settings, market.bars.all(), 0));
  Results results;
  results.strategy = arguments.policy;
  results.is_look = false;
  results.fill = SettleFill(market, span, settings);
  const auto policy = arguments.policy == "buy_and_hold" ? BuyAndHold : MovingAverage;
  results.record.strategy = policy(market.prices, Rules(settings), span);
  return Write(arguments, market, settings, results);
}

}  // namespace

ProgramBody DeclareBacktest(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("prices", arguments->prices, "The price file")->required()->type_name("FILE");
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
