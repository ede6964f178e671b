// What a strategy is held against: the baselines, its own decisions at other costs, and the other
// ways in which its voters could have decided.
#pragma once

#include <vector>

#include "evaluation/backtest/measures.h"
#include "evaluation/backtest/out_of_sample.h"
#include "evaluation/report/summary.h"

namespace apex {

struct NamedResult {
  std::string name;
  Curve curve;
  Measures measures;
};

struct Comparisons {
  std::vector<NamedResult> baselines;  // All but buy-and-hold.
  Json costs = Json::array();
  Json ensembles = Json::array();
  std::vector<double> seed_returns;
};

// `own` is the equity of `strategy`. `random` is the baseline of that name, and `record` that of
// the voters. Either may be absent.
Comparisons Compare(const Portfolio& portfolio, const Strategy& strategy, const Curve& own,
                    const std::optional<Strategy>& random, const std::optional<TestRecord>& record,
                    const Yardstick& yardstick);

}  // namespace apex
