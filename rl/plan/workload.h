// All that a run trains: its plans, whose groups are numbered through in one queue.
#pragma once

#include <vector>

#include "rl/plan/plan.h"

namespace apex {

class Workload {
 public:
  // The plans agree on the settings of actors and devices.
  explicit Workload(std::vector<Plan> plans) : plans_(std::move(plans)) {
    for (int plan = 0; plan < std::ssize(plans_); ++plan) {
      first_groups_.push_back(groups());
      plan_numbers_.insert(plan_numbers_.end(), plans_[plan].groups.size(), plan);
    }
  }

  const std::vector<Plan>& plans() const { return plans_; }
  const Settings& settings() const { return plans_.front().settings; }
  int groups() const { return static_cast<int>(plan_numbers_.size()); }

  Span GroupsOf(int plan) const {
    return {first_groups_[plan],
            first_groups_[plan] + static_cast<int>(plans_[plan].groups.size())};
  }
  const Plan& PlanOf(int group) const { return plans_[plan_numbers_[group]]; }
  const Group& GroupAt(int group) const {
    return PlanOf(group).groups[group - first_groups_[plan_numbers_[group]]];
  }

 private:
  std::vector<Plan> plans_;
  std::vector<int> first_groups_;  // For each plan.
  std::vector<int> plan_numbers_;  // For each group.
};

}  // namespace apex
