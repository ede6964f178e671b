// What actors and learners share about some walks: which agents they have, and what those train on.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "market/universe.h"
#include "market/walks.h"
#include "rl/plan/groups.h"
#include "rl/plan/walk_data.h"

namespace apex {

// The table holds each symbol's rows in turn, up to the end of the run's last validation span. Only
// the coordinator's process ever holds the rows after that.
struct Plan : MarketTable {
  Settings settings;            // With the number of updates for these walks.
  int first_walk = 0;           // As the run counts them.
  std::vector<WalkData> walks;  // That one, and those that follow it in this plan.
  std::vector<Group> groups;    // Earlier walks first.

  int rows() const { return static_cast<int>(prices.close.size()); }
  int agents() const;
  // The transitions that all of its agents learn from.
  int64_t samples() const;
  Observer ObserverFor(const Agent& agent) const {
    return {features, walks[agent.walk].scaling, AccountInputs(settings)};
  }
};

// `walks` are on the universe's calendar, and the first has the number `first_walk`. The plan has
// no groups yet, and its number of updates may still be auto.
absl::StatusOr<Plan> MakePlan(const Universe& universe, const FeatureSet& features,
                              std::span<const Walk> walks, int first_walk);

// The part of such a plan with the given walks, under `settings`. An auto number of updates follows
// the first of these walks.
Plan PartOf(const Plan& whole, Span walks, const Settings& settings);

// The plan's walks in order, as parts that each have one number of updates. A walk's training then
// does not depend on the walks after it.
std::vector<Plan> SplitByUpdates(const Plan& whole);

}  // namespace apex
