// One walk's rows of the table, and everything that is fitted to them other than the networks.
#pragma once

#include <vector>

#include "market/market_table.h"

namespace apex {

// One symbol's part of a training span.
struct SymbolSpan {
  Span rows;              // Where a decision's reward lies wholly inside the training span.
  double volatility = 0;  // Of the reward for being long. Rewards are divided by it.
  int rows_before = 0;    // In the walk's earlier symbol spans.
};

struct WalkData {
  std::vector<SymbolSpan> symbols;  // In the table's order.
  std::vector<Span> validation;     // What snapshots are scored on; one span for each symbol.
  Scaling scaling;
  double discount = 0;

  void Add(Span rows, double volatility) { symbols.push_back({rows, volatility, size()}); }

  // The rows of all symbol spans.
  int size() const {
    return symbols.empty() ? 0 : symbols.back().rows_before + symbols.back().rows.size();
  }

  // The rows from the first state to the last, which lies just past the last decision.
  Span StateRows() const { return {symbols.front().rows.begin, symbols.back().rows.end + 1}; }

  // Whether one symbol span holds a decision at `row` and the state at `next_row`.
  bool Holds(int row, int next_row) const;
};

// Reads no row of prices outside `train`, which has a span for each symbol. A span in which the
// price never moves is left out, so the walk may have no symbol span.
WalkData FitWalkData(const MarketTable& table, const std::vector<Span>& train,
                     const Settings& settings);

}  // namespace apex
