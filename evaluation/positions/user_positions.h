// A user's own strategy, matched with the prices. Whatever does not match is named.
#pragma once

#include <vector>

#include "evaluation/backtest/ledger.h"
#include "evaluation/positions/position_table.h"
#include "market/universe.h"

namespace apex {

struct UserPositions {
  std::vector<std::vector<double>>
      targets;  // For each row of each market. A position lasts until the next.
  // From the first listed time. A file that lists every date ends at its last; any other runs on to
  // the end of the prices.
  Span dates;
  Ints first_rows;  // For a run's record: where each market begins in it. Past the end, if it is
                    // absent.
  Strings remarks;  // What the user should know of the match.
};

absl::StatusOr<UserPositions> MatchPositions(const PositionTable& table, const Universe& universe);

// Both must outlive the strategy.
Strategy StrategyOf(const UserPositions& positions, const Portfolio& portfolio,
                    Strategy::Kind kind = Strategy::Kind::kPositions);

}  // namespace apex
