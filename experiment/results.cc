#include "experiment/results.h"

#include <future>

#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "evaluation/backtest/baselines.h"
#include "evaluation/backtest/random_baseline.h"
#include "evaluation/report/charts.h"
#include "evaluation/report/csv_files.h"
#include "evaluation/report/report.h"
#include "evaluation/report/summary_text.h"
#include "experiment/comparisons.h"
#include "experiment/conditions.h"
#include "experiment/trials.h"
#include "market/parallel.h"

namespace apex {
namespace {

// Picking the best of N symbols is N tries, so their verdicts share the trial's level.
Json SymbolsJson(const Portfolio& portfolio, const std::vector<Evidence>& evidence,
                 const Book& buy_and_hold, Circumstances circumstances) {
  const Settings& settings = portfolio.sleeve_settings;
  circumstances.peers = static_cast<int>(portfolio.sleeves.size());
  std::vector<Json> symbols(evidence.size());
  ForEachTask(circumstances.peers, true, [&](int i) {
    const auto& [market, rows, dates] = portfolio.sleeves[i];
    const Yardstick yardstick(market->bars, rows, settings);
    const Verdict verdict = Judge({&evidence[i], 1}, settings, yardstick, circumstances);
    Json& entry = symbols[i] = {{"symbol", market->bars.symbol},
                                {"verdict", NameOf(verdict.finding)},
                                {"verdict_reason", verdict.reason}};
    entry.update(SpanJson(market->bars, rows));
    entry["strategy"] = MeasuresJson(Measure(*evidence[i].track, yardstick));
    entry["buy_and_hold"] = MeasuresJson(Measure(buy_and_hold.parts[i], yardstick));
  });
  return symbols;
}

std::optional<Strategy> RandomTiming(const Portfolio& portfolio, const Book& book,
                                     const std::vector<Evidence>& evidence) {
  std::vector<const Decisions*> decisions;
  decisions.reserve(evidence.size());
  for (const Evidence& symbol : evidence) decisions.push_back(&symbol.decisions);
  return RandomBaseline(portfolio, book, decisions);
}

Json WalksJson(const Portfolio& portfolio, const Results& results, const Book& strategy,
               const Book& buy_and_hold) {
  Json walks = Json::array();
  for (const auto& [walk, rule, chosen] : results.walks) {
    Json& entry = walks.emplace_back(
        WalkJson(portfolio.universe->calendar, walk, strategy.whole, buy_and_hold.whole));
    entry.update(RuleJson(rule, portfolio.sleeve_settings.market_style));
    if (!chosen.is_null()) entry["chosen"] = chosen;
  }
  return walks;
}

}  // namespace

absl::StatusOr<std::string> WriteResults(const std::filesystem::path& folder,
                                         const Portfolio& portfolio, const Results& results) {
  const Bars& calendar = portfolio.universe->calendar;
  const Settings& settings = portfolio.universe->settings();
  const Style style = settings.market_style;
  const Yardstick yardstick(calendar, portfolio.dates, settings);
  const Span used{results.walks.empty() ? portfolio.dates.begin : results.walks[0].walk.train.begin,
                  portfolio.dates.end};

  const Strategy strategy =
      results.record ? StrategyOf(results.record->strategy, settings) : results.strategy;
  auto holding =
      std::async([&] { return RunStrategy(portfolio, BuyAndHold(), Detail::kEverything); });
  const Book book = RunStrategy(portfolio, strategy, Detail::kEverything);
  const Book buy_and_hold = holding.get();
  // On a long test these take a while, and need nothing from the verdict.
  auto csv_files = std::async([&] {
    const Strings none;
    return WriteCsvFiles(folder, portfolio, book, buy_and_hold,
                         results.record ? results.record->votes_csv : none);
  });
  const Measures measures = Measure(book, yardstick);

  std::optional<Trial> trial;
  if (results.is_trial) {
    ABSL_ASSIGN_OR_RETURN(
        trial, CountTrial(folder, portfolio, book, measures.sharpe, results.scored_again));
  }
  const Circumstances circumstances{.trial = trial ? trial->number : 1,
                                    .overlap = results.overlap,
                                    .doubt = results.doubt,
                                    .pooling = book.pooling};
  const std::vector<Evidence> evidence = EvidenceOf(portfolio, book, used.begin);
  const Verdict verdict = Judge(evidence, portfolio.sleeve_settings, yardstick, circumstances);
  Comparisons comparisons =
      Compare(portfolio, strategy, book.whole,
              std::isnan(verdict.gain) ? std::nullopt : RandomTiming(portfolio, book, evidence),
              results.record, yardstick);

  Json summary = {{"format", kSummaryFormat},
                  {"verdict", NameOf(verdict.finding)},
                  {"verdict_reason", verdict.reason},
                  {"strategy", results.description},
                  {"data", DataJson(portfolio, results.prices, used)},
                  {"market", MarketJson(portfolio, strategy.kind, book)},
                  {"test", SpanJson(calendar, portfolio.dates)}};
  for (const std::string& remark : results.remarks) summary["data"]["applied"].push_back(remark);
  Json& test = summary["test"];
  test.update({{"bars_per_year", yardstick.bars_per_year},
               {"overlaps_training", !results.overlap.empty()}});
  if (results.rule) test.update(RuleJson(*results.rule, style));
  test["strategy"] = MeasuresJson(measures);
  test["buy_and_hold"] = MeasuresJson(Measure(buy_and_hold, yardstick));
  NamedCurves curves = {{"strategy", &book.whole}, {"buy_and_hold", &buy_and_hold.whole}};
  for (const NamedResult& baseline : comparisons.baselines) {
    test[baseline.name] = MeasuresJson(baseline.measures);
    curves.emplace_back(baseline.name, &baseline.curve);
  }
  if (portfolio.universe->several()) {
    summary["symbols"] = SymbolsJson(portfolio, evidence, buy_and_hold, circumstances);
  }
  summary["evidence"] =
      EvidenceJson(verdict, book.whole, yardstick, circumstances.trial,
                   trial ? trial->sharpes : std::vector<double>(), comparisons.seed_returns);
  if (!results.doubt.empty()) summary["evidence"]["doubt"] = results.doubt;
  summary["costs"] = std::move(comparisons.costs);
  summary["ensembles"] = std::move(comparisons.ensembles);
  summary["walks"] = WalksJson(portfolio, results, book, buy_and_hold);
  summary.update(results.training);
  if (results.refit) summary["refit"] = RefitJson(*results.refit, book, style);
  if (trial) summary["look"] = trial->record;

  const Json charts = ChartData(portfolio, book, buy_and_hold, curves, yardstick);
  ABSL_RETURN_IF_ERROR(
      WriteFile(folder / kReportFile,
                ReportHtml(summary, charts, TradesTable(portfolio, book), PlainToml(settings))));
  ABSL_RETURN_IF_ERROR(csv_files.get());
  ABSL_RETURN_IF_ERROR(WriteFile(folder / kSummaryFile, JsonText(summary)));
  return SummaryText(summary);
}

}  // namespace apex
