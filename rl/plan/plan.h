// What actors and learners share about a run: which agents there are, and what they train on.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "market/universe.h"
#include "market/walks.h"
#include "rl/plan/groups.h"
#include "rl/plan/walk_data.h"

namespace apex {

// The table has one symbol's rows after another's. Each symbol's stop where the last validation
// span does, so no process but the coordinator holds a row of the last test span.
struct Plan : MarketTable {
  Settings settings;
  std::vector<WalkData> walks;  // One for each walk.
  std::vector<Group> groups;    // Earlier walks first.

  int rows() const { return static_cast<int>(prices.close.size()); }

  Observer ObserverFor(const Agent& agent) const {
    return {features, walks[agent.walk].scaling, AccountInputs(settings)};
  }
};

// `walks` are on the universe's calendar.
absl::StatusOr<Plan> MakePlan(const Universe& universe, const std::vector<Walk>& walks,
                              const Settings& settings);

// The rows that a test or a validation on `dates` can trade in `market`. There are none, or at
// least two.
Span TradableRows(const Universe& universe, const Market& market, Span dates, Style style);

}  // namespace apex
