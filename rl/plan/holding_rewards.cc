#include "rl/plan/holding_rewards.h"

#include <algorithm>
#include <cmath>

#include "market/trading/simulator.h"

namespace apex {
namespace {

std::vector<Span> TrainingRows(const WalkData& walk) {
  std::vector<Span> spans(walk.symbols.size());
  std::ranges::transform(walk.symbols, spans.begin(), &SymbolSpan::rows);
  return spans;
}

// For each reward, the root mean square of those before it, with weights that fade. It starts at
// that of them all, and never falls below a quarter of that, as it would where prices stand still.
std::vector<double> TrailingVolatility(const std::vector<double>& rewards) {
  constexpr double kMemory = 30;
  double overall = 0;
  for (const double reward : rewards)
    overall += reward * reward / static_cast<double>(rewards.size());
  std::vector<double> volatility;
  volatility.reserve(rewards.size());
  for (double variance = overall; const double reward : rewards) {
    volatility.push_back(std::sqrt(std::max({variance, overall / 16, 1e-24})));
    variance += (reward * reward - variance) / kMemory;
  }
  return volatility;
}

}  // namespace

HoldingRewards::HoldingRewards(const Plan& plan, Side side, const WalkData& walk)
    : HoldingRewards(plan, side, TrainingRows(walk)) {}

HoldingRewards::HoldingRewards(const Plan& plan, Side side, const std::vector<Span>& spans)
    : first_row_(spans.front().begin),
      gross_(HoldingCount(side), std::vector<float>(spans.back().end - first_row_)) {
  const Rules rules(plan.settings);
  const Rules costless = rules.WithoutCosts();
  double costs = 0;
  double count = 0;
  for (int holding = 0; holding < HoldingCount(side); ++holding) {
    const auto reward = [&](const Rules& under, int row) {
      Account account(under);
      return Simulator(plan.prices, under)
          .Step(account, TargetOf(side, 1 + holding, 0), row)
          .reward;
    };
    for (const Span rows : spans) {
      std::vector<double> gross(rows.size());
      for (int i = 0; i < rows.size(); ++i) gross[i] = reward(costless, rows.begin + i);
      const std::vector<double> volatility = TrailingVolatility(gross);
      for (int i = 0; i < rows.size(); ++i) {
        gross_[holding][rows.begin + i - first_row_] = static_cast<float>(gross[i] / volatility[i]);
        costs += (gross[i] - reward(rules, rows.begin + i)) / volatility[i];
      }
      count += rows.size();
    }
  }
  cost_ = static_cast<float>(std::max(costs, 0.0) / count);
}

}  // namespace apex
