#include "evaluation/backtest/baselines.h"

#include <memory>

namespace apex {

Strategy BuyAndHold() { return {Constant(1).target, Strategy::Kind::kBuyAndHold}; }

Strategy Constant(double target) {
  return {[=](size_t, int) { return target; }};
}

Strategy MovingAverage(const Portfolio& portfolio) {
  constexpr int kBars = 50;
  constexpr double kRounding = 1e-12;  // A price that stands still is not above its own mean.
  const auto above = std::make_shared<std::vector<std::vector<bool>>>();
  for (const Sleeve& sleeve : portfolio.sleeves) {
    const Bars& bars = sleeve.market->bars;
    std::vector<bool>& own = above->emplace_back(sleeve.rows.end);
    const int first = std::max(sleeve.rows.begin - 1, kBars - 1);
    double sum = 0;
    for (int row = first; row < sleeve.rows.end; ++row) {
      // The sum slides, and is worked out afresh now and then so that no error builds up.
      if ((row - first) % kBars == 0) {
        sum = 0;
        for (int past = row + 1 - kBars; past <= row; ++past) sum += bars.AdjustedClose(past);
      } else {
        sum += bars.AdjustedClose(row) - bars.AdjustedClose(row - kBars);
      }
      own[row] = kBars * bars.AdjustedClose(row) - sum > kRounding * std::abs(sum);
    }
  }
  return {
      [above](size_t sleeve, int row) { return row >= 0 && (*above)[sleeve][row] ? 1.0 : 0.0; }};
}

Strategy Momentum(const Portfolio& portfolio) {
  constexpr int kBars = 250;
  const ActionSpace actions(portfolio.sleeve_settings);
  const double lowest = std::min(actions.PositionOf(actions.choices().front()), 0.0);
  const double highest = std::max(actions.PositionOf(actions.choices().back()), 0.0);
  return {[&portfolio, lowest, highest](size_t sleeve, int row) {
    const Bars& bars = portfolio.sleeves[sleeve].market->bars;
    const double change =
        row < kBars ? 0 : bars.AdjustedClose(row) - bars.AdjustedClose(row - kBars);
    if (change == 0) return 0.0;
    return change > 0 ? highest : lowest;
  }};
}

}  // namespace apex
