#include "evaluation/backtest/baselines.h"

#include <algorithm>

namespace apex {

Track Constant(const Prices& prices, const Rules& rules, Span span, int target) {
  return RunBacktest({prices, rules}, span, [&](int, const Account&) { return target; });
}

Track BuyAndHold(const Prices& prices, const Rules& rules, Span span) {
  if (rules.actions.carries_positions()) return Constant(prices, rules, span, 1);
  // A swing trade that is decided at the close before the span; the file may not have that row.
  Rules swing = rules;
  swing.actions = ActionSpace(Style::kSwing);
  const auto from_eve = [&](const std::vector<double>& column) {
    std::vector<double> part{column[span.begin]};
    part.insert(part.end(), column.begin() + span.begin, column.begin() + span.end);
    return part;
  };
  const Prices part{
      from_eve(prices.close), from_eve(prices.adjustment), from_eve(prices.entry), {}, {}};
  Track track = Constant(part, swing, {0, span.size() + 1}, 1);
  track.span = span;
  track.target.erase(track.target.begin());
  track.equity.erase(track.equity.begin());
  track.position.assign(span.size(), 0);
  for (Trade& trade : track.trades) {
    std::fill(track.position.begin() + trade.entry_row - 1, track.position.begin() + trade.exit_row,
              1);
    trade.entry_row += span.begin - 1;
    trade.exit_row += span.begin - 1;
  }
  return track;
}

Track MovingAverage(const Prices& prices, const Rules& rules, Span span) {
  constexpr int kBars = 50;
  const auto adjusted = [&](int row) { return prices.close[row] * prices.adjustment[row]; };
  return RunBacktest({prices, rules}, span, [&](int row, const Account&) {
    if (row + 1 < kBars) return 0;
    double sum = 0;
    for (int past = row + 1 - kBars; past <= row; ++past) sum += adjusted(past);
    return adjusted(row) > sum / kBars ? 1 : 0;
  });
}

}  // namespace apex
