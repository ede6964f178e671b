// One walk's rows of the table, and everything that is fitted to them other than the networks.
#pragma once

#include <vector>

#include "market/market_table.h"

namespace apex {

// One symbol's part of a training span.
struct Stretch {
  Span rows;              // Where a decision's reward lies wholly inside the training span.
  double volatility = 0;  // Of the reward for being long. Rewards are divided by it.
  int rows_before = 0;    // In the course's earlier stretches.
};

struct Course {
  std::vector<Stretch> stretches;  // In the table's order.
  std::vector<Span> validation;    // What snapshots are scored on; one span for each symbol.
  Scaling scaling;
  double discount = 0;

  void Add(Span rows, double volatility) { stretches.push_back({rows, volatility, size()}); }

  // The rows of all stretches.
  int size() const {
    return stretches.empty() ? 0 : stretches.back().rows_before + stretches.back().rows.size();
  }

  // Whether one stretch holds a decision at `row` and the state at `next_row`.
  bool Holds(int row, int next_row) const;
};

// Reads no row of prices outside `train`, which has a span for each symbol. A span in which the
// price never moves is left out, so the course may have no stretch.
Course FitCourse(const MarketTable& table, const std::vector<Span>& train,
                 const Settings& settings);

}  // namespace apex
