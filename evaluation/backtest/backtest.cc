#include "evaluation/backtest/backtest.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apex {

Backtest::Backtest(const Simulator& simulator, Span span)
    : simulator_(simulator), account_(simulator.rules()) {
  track_.span = span;
  track_.capital = simulator.rules().capital;
  track_.equity.reserve(span.size());
}

// Returns the position of the trade that it finished, or 0.
int Backtest::Execute(int target, int decision_row) {
  const std::optional<Trade> trade = simulator_.Execute(account_, target, decision_row);
  if (!trade) return 0;
  track_.trades.push_back(*trade);
  return trade->position;
}

void Backtest::SwingBar(int row, Policy policy) {
  const bool fills_at_once = simulator_.FillRow(row) == row;
  const bool last = row + 1 == track_.span.end;
  if (!fills_at_once && !track_.target.empty()) Execute(track_.target.back(), row - 1);
  const int target = policy(row, account_);
  if (fills_at_once && !last) Execute(target, row);

  const Price close = simulator_.Close(row);
  if (last || account_.Equity(close) <= 0) {
    if (const auto trade = account_.MoveTo(0, close, row)) track_.trades.push_back(*trade);
  }
  track_.target.push_back(static_cast<int8_t>(target));
  track_.position.push_back(static_cast<int8_t>(account_.position()));
}

void Backtest::IntradayBar(int row, Policy policy) {
  const int target = policy(row - 1, account_);
  if (row > track_.span.begin) track_.target.push_back(static_cast<int8_t>(target));
  track_.position.push_back(static_cast<int8_t>(Execute(target, row - 1)));
  if (row + 1 == track_.span.end)
    track_.target.push_back(static_cast<int8_t>(policy(row, account_)));
}

void Backtest::Advance(int end, Policy policy) {
  for (int row = track_.span.begin + static_cast<int>(track_.equity.size()); row < end; ++row) {
    if (simulator_.rules().actions.carries_positions()) {
      SwingBar(row, policy);
    } else {
      IntradayBar(row, policy);
    }
    track_.equity.push_back(account_.Equity(simulator_.Close(row)));
  }
}

Track RunBacktest(const Simulator& simulator, Span span, Policy policy) {
  Backtest backtest(simulator, span);
  backtest.Advance(span.end, policy);
  return std::move(backtest).track();
}

std::vector<double> LogChanges(const Track& track) {
  std::vector<double> changes;
  changes.reserve(track.equity.size());
  double before = track.capital;
  for (const double equity : track.equity) {
    const double now = std::max(equity, 1e-6 * track.capital);
    changes.push_back(now == before ? 0 : std::log(now / before));
    before = now;
  }
  return changes;
}

}  // namespace apex
