#include "evaluation/report/summary_parts.h"

#include <algorithm>

#include "evaluation/statistics/statistics.h"

namespace apex {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Measures, final_equity, profit, total_return,
                                                  cagr, volatility, sharpe, sortino,
                                                  multi_dqn_sortino, max_drawdown,
                                                  max_drawdown_bars, calmar, exposure, turnover,
                                                  trades, wins, losses, win_rate, profit_factor,
                                                  costs, carry, break_even_cost_bps)

Json SpanJson(const Bars& bars, Span span) {
  return {
      {"first", bars.Label(span.begin)}, {"last", bars.Label(span.end - 1)}, {"bars", span.size()}};
}

Json RuleJson(VotingRule rule, Style style) {
  return {{"kind", style == Style::kSwing ? "swing" : NameOf(rule.kind)},
          {"threshold", rule.threshold}};
}

Json MeasuresJson(const Measures& measures) { return measures; }

Json EnsembleJson(VotingRule rule, const Measures& measures, Style style) {
  Json entry = RuleJson(rule, style);
  // The paper's names.
  entry.update({{"coverage", measures.exposure}, {"accuracy", measures.win_rate}});
  entry.update(MeasuresJson(measures));
  return entry;
}

Json WalkJson(const Bars& calendar, const Walk& walk, const Curve& strategy,
              const Curve& buy_and_hold) {
  return {{"train", SpanJson(calendar, walk.train)},
          {"validation", SpanJson(calendar, walk.validation)},
          {"test", SpanJson(calendar, walk.test)},
          {"total_return", ReturnOver(strategy, walk.test)},
          {"buy_and_hold_return", ReturnOver(buy_and_hold, walk.test)}};
}

Json EvidenceJson(const Verdict& verdict, const Curve& strategy, const Yardstick& yardstick,
                  int trial, const std::vector<double>& sharpes, const std::vector<double>& seeds) {
  const SharpeEstimate estimate = EstimateSharpe(ExcessReturns(strategy, yardstick));
  // The variance of a few trials is unreliable, so use at least the variance that luck alone gives.
  const double variance = std::fmax(
      std::pow(StandardDeviation(sharpes), 2) / yardstick.bars_per_year, 1 / estimate.count);
  return {{"constant_policy", verdict.constant},
          {"timing_gain", verdict.gain},
          {"timing_gain_low", verdict.interval.low},
          {"timing_gain_high", verdict.interval.high},
          {"picking_gain", verdict.picking_gain},
          {"worthwhile_gain", verdict.worthwhile_gain},
          {"random_timing_p_value", verdict.p_value},
          {"level", verdict.level},
          {"looks", trial},
          {"left_out", verdict.left_out},
          {"probabilistic_sharpe", ProbabilisticSharpe(estimate)},
          {"deflated_sharpe",
           DeflatedSharpe(estimate, std::max(trial, static_cast<int>(sharpes.size())), variance)},
          {"seed_returns", seeds},
          {"seed_spread", StandardDeviation(seeds)}};
}

Json RefitJson(const RefitRecord& refit, const Book& tested, Style style) {
  double exposure = 0;
  double agreement = 0;
  size_t trades = 0;
  for (size_t i = 0; i < refit.book.parts.size(); ++i) {
    const Track& track = refit.book.parts[i];
    const auto weight = 1 / static_cast<double>(refit.book.parts.size() * track.position.size());
    for (size_t row = 0; row < track.position.size(); ++row) {
      exposure += track.position[row] != 0 ? weight : 0;
      agreement += track.position[row] == tested.parts[i].position[row] ? weight : 0;
    }
    trades += track.trades.size();
  }
  Json entry = RuleJson(refit.rule, style);
  entry.update({{"exposure", exposure}, {"trades", trades}, {"agreement", agreement}});
  return entry;
}

}  // namespace apex
