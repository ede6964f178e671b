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
      moves_(ActionSpace(plan.settings).MovesOf(side).size()),
      gross_(moves_ * (spans.back().end - first_row_)) {
  const Rules rules(plan.settings);
  const Rules costless = rules.WithoutCosts();
  const ActionSpace& actions = rules.actions;
  const auto reward = [&](const Rules& under, int rung, int row) {
    Account account(under);
    return Simulator(plan.prices, under).Step(account, actions.PositionOf(rung), row).reward;
  };
  double costs = 0;
  double count = 0;
  for (size_t index = 0; const Move move : actions.MovesOf(side)) {
    const int outer = std::abs(move.to) >= std::abs(move.from) ? move.to : move.from;
    const double entered = std::abs(actions.PositionOf(outer));
    for (const Span rows : spans) {
      std::vector<double> gross(rows.size());
      std::vector<double> paid(rows.size());
      for (int i = 0; i < rows.size(); ++i) {
        const double to = reward(costless, move.to, rows.begin + i);
        const double from = reward(costless, move.from, rows.begin + i);
        gross[i] = (to - from) / actions.WidthOf(move);
        paid[i] = ((outer == move.to ? to : from) - reward(rules, outer, rows.begin + i)) / entered;
      }
      const std::vector<double> volatility = TrailingVolatility(gross);
      for (int i = 0; i < rows.size(); ++i) {
        gross_[(rows.begin + i - first_row_) * moves_ + index] =
            static_cast<float>(gross[i] / volatility[i]);
        costs += paid[i] / volatility[i];
      }
      count += rows.size();
    }
    ++index;
  }
  cost_ = static_cast<float>(std::max(costs, 0.0) / count);
}

}  // namespace apex
