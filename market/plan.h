// What actors and learners share about a run: which agents there are, and what they train on.
#pragma once

#include <vector>

#include "common/settings.h"
#include "market/actions.h"
#include "market/course.h"

namespace apex {
namespace proto {
class Plan;
}

struct Agent {
  int number;  // In the run. With train.seed, it decides the agent's random numbers.
  int walk;
  Side side;
  int seed;  // From 0, among those of its walk and side.
};

// Agents that are stacked into one update. They have equally many actions.
using Group = std::vector<Agent>;

struct Plan {
  Settings settings;

  // Both stop where the last training span does, so no actor holds a row of the last test span.
  Prices prices;
  FeatureTable features;

  std::vector<Course> courses;  // One for each walk.
  std::vector<Group> groups;    // Earlier walks first.

  Observer ObserverFor(const Agent& agent) const {
    return {features, courses[agent.walk].scaling, AccountInputs(settings)};
  }
};

Plan MakePlan(const Market& market, std::vector<Course> courses, const Settings& settings);

void ToProto(const Plan& plan, proto::Plan& message);
absl::StatusOr<Plan> FromProto(const proto::Plan& message);

}  // namespace apex
