#include "evaluation/results.h"

#include <algorithm>
#include <future>

#include "common/files.h"
#include "evaluation/baselines.h"
#include "evaluation/charts.h"
#include "evaluation/csv_files.h"
#include "evaluation/looks.h"
#include "evaluation/report.h"
#include "evaluation/statistics.h"
#include "evaluation/tables.h"
#include "evaluation/verdict.h"
#include "market/suspicions.h"

namespace apex {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Measures, final_equity, profit, total_return,
                                                  cagr, volatility, sharpe, sortino,
                                                  multi_dqn_sortino, max_drawdown,
                                                  max_drawdown_bars, calmar, exposure, turnover,
                                                  trades, wins, losses, win_rate, profit_factor,
                                                  costs, break_even_cost_bps)

namespace {

constexpr int kSummaryFormat = 1;

Json SpanJson(const Bars& bars, Span span) {
  return {
      {"first", bars.Label(span.begin)}, {"last", bars.Label(span.end - 1)}, {"bars", span.size()}};
}

Json RuleJson(VotingRule rule, Style style) {
  return {{"kind", style == Style::kSwing ? "swing" : NameOf(rule.kind)},
          {"threshold", rule.threshold}};
}

double ReturnOver(const Track& track, Span span) {
  const int first = span.begin - track.span.begin;
  const double before = first == 0 ? track.capital : track.equity[first - 1];
  return before > 0 ? track.equity[first + span.size() - 1] / before - 1 : 0;
}

Json WalksJson(const Bars& bars, const Results& results, const Track& buy_and_hold, Style style) {
  Json walks = Json::array();
  for (const auto& [walk, rule] : results.walks) {
    Json entry = {{"train", SpanJson(bars, walk.train)},
                  {"validation", SpanJson(bars, walk.validation)},
                  {"test", SpanJson(bars, walk.test)},
                  {"total_return", ReturnOver(results.record.strategy, walk.test)},
                  {"buy_and_hold_return", ReturnOver(buy_and_hold, walk.test)}};
    entry.update(RuleJson(rule, style));
    walks.push_back(entry);
  }
  return walks;
}

Json EnsemblesJson(const TestRecord& record, const Yardstick& yardstick) {
  Json ensembles = Json::array();
  for (const auto& [rule, track] : record.rules) {
    const Measures measures = Measure(track, yardstick);
    Json entry = RuleJson(rule, yardstick.style);
    entry.update(
        {{"coverage", measures.exposure}, {"accuracy", measures.win_rate}});  // The paper's names.
    entry.update(Json(measures));
    ensembles.push_back(entry);
  }
  return ensembles;
}

// `sharpes` holds every look's yearly Sharpe ratio.
Json EvidenceJson(const Verdict& verdict, const TestRecord& record, const Yardstick& yardstick,
                  const std::vector<double>& sharpes) {
  const SharpeEstimate estimate = EstimateSharpe(ExcessReturns(record.strategy, yardstick));
  // A few looks say little about their own spread, so take at least that of pure luck.
  const double variance = std::fmax(
      std::pow(StandardDeviation(sharpes), 2) / yardstick.bars_per_year, 1 / estimate.count);
  std::vector<double> seeds;
  seeds.reserve(record.seeds.size());
  for (const Track& track : record.seeds) seeds.push_back(ReturnOver(track, track.span));
  return {{"constant_policy", verdict.constant},
          {"timing_gain", verdict.gain},
          {"timing_gain_low", verdict.interval.low},
          {"timing_gain_high", verdict.interval.high},
          {"worthwhile_gain", verdict.worthwhile_gain},
          {"random_timing_p_value", verdict.p_value},
          {"level", verdict.level},
          {"looks", sharpes.size()},
          {"probabilistic_sharpe", ProbabilisticSharpe(estimate)},
          {"deflated_sharpe", DeflatedSharpe(estimate, static_cast<int>(sharpes.size()), variance)},
          {"seed_returns", seeds},
          {"seed_spread", StandardDeviation(seeds)}};
}

}  // namespace

absl::StatusOr<std::string> WriteResults(const std::filesystem::path& folder, const Market& market,
                                         const Settings& settings, const Results& results) {
  const Bars& bars = market.bars;
  const Track& strategy = results.record.strategy;
  const Span test = strategy.span;
  const Rules rules(settings);
  const Yardstick yardstick(bars, test, settings);

  // On a long test these take seconds, and need nothing from the verdict.
  const Track buy_and_hold = BuyAndHold(market.prices, rules, test);
  auto csv_files =
      std::async([&] { return WriteCsvFiles(folder, bars, results.record, buy_and_hold); });
  auto ensembles = std::async([&] { return EnsemblesJson(results.record, yardstick); });

  const Json look = RecordLook(bars, strategy, Measure(strategy, yardstick).sharpe);
  std::vector<double> sharpes =
      results.is_look ? EarlierLooks(folder, bars, look) : std::vector<double>();
  sharpes.push_back(look["sharpe"]);
  const Verdict verdict = Judge(strategy, market.prices, settings, yardstick,
                                {static_cast<int>(sharpes.size()), results.overlap});

  std::vector<NamedTrack> tracks = {{"strategy", strategy}, {"buy_and_hold", buy_and_hold}};
  if (rules.style == Style::kIntraday)
    tracks.push_back({"long_every_day", Constant(market.prices, rules, test, 1)});
  tracks.push_back({"moving_average", MovingAverage(market.prices, rules, test)});
  if (verdict.random_timing) tracks.push_back({"random_timing", *verdict.random_timing});
  tracks.push_back({"cash", Constant(market.prices, rules, test, 0)});

  Json summary = {{"format", kSummaryFormat},
                  {"verdict", NameOf(verdict.finding)},
                  {"verdict_reason", verdict.reason},
                  {"strategy", results.strategy},
                  {"data", SpanJson(bars, bars.all())},
                  {"market",
                   {{"style", NameOf(rules.style)},
                    {"fill", NameOf(rules.fill)},
                    {"fill_note", results.fill},
                    {"cost_bps", settings.market_cost_bps},
                    {"contract_cost", rules.contract_cost},
                    {"capital", rules.capital}}},
                  {"test", SpanJson(bars, test)}};
  summary["data"].update(
      {{"file", results.prices.filename().string()},
       {"symbol", bars.symbol},
       {"suspicious",
        Suspicions(bars, {results.walks.empty() ? test.begin : results.walks[0].walk.train.begin,
                          test.end})},
       {"interval", FormatInterval(market.file_interval)}});
  summary["test"].update({{"bars_per_year", yardstick.bars_per_year},
                          {"overlaps_training", !results.overlap.empty()}});
  if (results.rule) summary["test"].update(RuleJson(*results.rule, rules.style));
  for (const auto& [name, track] : tracks) summary["test"][name] = Measure(track, yardstick);
  summary["evidence"] = EvidenceJson(verdict, results.record, yardstick, sharpes);
  summary["ensembles"] = ensembles.get();
  summary["walks"] = WalksJson(bars, results, buy_and_hold, rules.style);
  summary.update(results.training);
  if (results.is_look) summary["look"] = look;

  ABSL_RETURN_IF_ERROR(
      WriteFile(folder / "report.html",
                ReportHtml(summary, ChartData(bars, tracks, yardstick), PlainToml(settings))));
  ABSL_RETURN_IF_ERROR(csv_files.get());
  ABSL_RETURN_IF_ERROR(WriteFile(folder / "summary.json", JsonText(summary)));
  return SummaryText(summary);
}

}  // namespace apex
