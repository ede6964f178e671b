// What actors and learners share about a run: which agents there are, and what they train on.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "market/universe.h"
#include "market/walks.h"
#include "rl/plan/groups.h"
#include "rl/plan/walk_data.h"

namespace apex {

// The table holds each symbol's rows in turn, up to the end of the last validation span. Only the
// coordinator's process ever holds the rows after that.
struct Plan : MarketTable {
  Settings settings;            // The universe's, with the number of updates for these walks.
  std::vector<WalkData> walks;  // One for each walk.
  std::vector<Group> groups;    // Earlier walks first.

  int rows() const { return static_cast<int>(prices.close.size()); }

  Observer ObserverFor(const Agent& agent) const {
    return {features, walks[agent.walk].scaling, AccountInputs(settings)};
  }
};

// `walks` are on the universe's calendar.
absl::StatusOr<Plan> MakePlan(const Universe& universe, const std::vector<Walk>& walks);

}  // namespace apex
