#include "experiment/comparisons.h"

#include <set>

#include "evaluation/backtest/baselines.h"
#include "evaluation/report/summary_parts.h"
#include "evaluation/statistics/statistics.h"
#include "market/parallel.h"

namespace apex {
namespace {

std::vector<std::pair<const char*, Strategy>> Baselines(const Portfolio& portfolio,
                                                        const std::optional<Strategy>& random) {
  const Settings& settings = portfolio.sleeve_settings;
  std::vector<std::pair<const char*, Strategy>> baselines;
  if (settings.market_style == Style::kIntraday) {
    baselines.emplace_back("long_every_day", Constant(1));
  } else if (settings.sizing_volatility > 0 || settings.sizing_rebalance > 0) {
    baselines.emplace_back("long", Constant(1));
  }
  baselines.emplace_back("momentum", Momentum(portfolio));
  baselines.emplace_back("moving_average", MovingAverage(portfolio));
  if (random) baselines.emplace_back("random_timing", *random);
  baselines.emplace_back("cash", Constant(0));
  return baselines;
}

Json AtCost(double bps, const Portfolio& portfolio, const Strategy& strategy, const Curve& own,
            const Yardstick& yardstick) {
  Rules rules(portfolio.sleeve_settings);
  rules.cost_rate = bps / 1e4;
  const Curve curve = bps == portfolio.sleeve_settings.market_cost_bps
                          ? own
                          : RunStrategy(portfolio, strategy, Detail::kNothing, rules).whole;
  return {{"cost_bps", bps},
          {"total_return", ReturnOver(curve, curve.span)},
          {"sharpe", Sharpe(ExcessReturns(curve, yardstick)) * std::sqrt(yardstick.bars_per_year)}};
}

}  // namespace

Comparisons Compare(const Portfolio& portfolio, const Strategy& strategy, const Curve& own,
                    const std::optional<Strategy>& random, const std::optional<TestRecord>& record,
                    const Yardstick& yardstick) {
  const Settings& settings = portfolio.sleeve_settings;
  Comparisons all;
  std::vector<std::function<void()>> tasks;  // Each fills a place of its own.

  for (auto& [name, baseline] : Baselines(portfolio, random)) {
    tasks.emplace_back([&, place = all.baselines.size(), name, baseline = std::move(baseline)] {
      Book book = RunStrategy(portfolio, baseline, Detail::kTrades);
      const Measures measures = Measure(book, yardstick);
      all.baselines[place] = {name, std::move(book.whole), measures};
    });
    all.baselines.emplace_back();
  }
  for (const double bps : std::set<double>{0, 2, 5, 10, 25, settings.market_cost_bps}) {
    tasks.emplace_back([&, place = all.costs.size(), bps] {
      all.costs.at(place) = AtCost(bps, portfolio, strategy, own, yardstick);
    });
    all.costs.emplace_back();
  }
  for (size_t i = 0; record && i < record->rules.size(); ++i) {
    tasks.emplace_back([&, i, &rule = record->rules[i]] {
      const Book book = RunStrategy(portfolio, StrategyOf(rule.second, settings), Detail::kTrades);
      all.ensembles.at(i) =
          EnsembleJson(rule.first, Measure(book, yardstick), settings.market_style);
    });
    all.ensembles.emplace_back();
  }
  for (size_t i = 0; record && i < record->seeds.size(); ++i) {
    tasks.emplace_back([&, i, &courses = record->seeds[i]] {
      const Book book = RunStrategy(portfolio, StrategyOf(courses, settings), Detail::kNothing);
      all.seed_returns[i] = ReturnOver(book.whole, book.whole.span);
    });
    all.seed_returns.emplace_back();
  }
  ForEachTask(static_cast<int>(tasks.size()), true, [&](int i) { tasks[i](); });
  return all;
}

}  // namespace apex
