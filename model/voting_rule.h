// Which ensemble decides, and how many of its votes that takes.
#pragma once

#include "common/settings/settings.h"

namespace apex {

// The default is the full ensemble's simple majority.
struct VotingRule {
  Kind kind = Kind::kFull;
  double threshold = 0.5;

  bool operator==(const VotingRule&) const = default;
};

inline VotingRule RuleOf(const Settings& settings) {
  const VotingRule majority;
  return {settings.ensemble_kind.value_or(majority.kind),
          settings.ensemble_threshold.value_or(majority.threshold)};
}

// A vote carries with more than the share `threshold` of all voters, or with all of them.
inline bool Carries(int votes, int voters, double threshold) {
  return votes > 0 && (votes == voters || static_cast<double>(votes) / voters > threshold);
}

// The fewest votes that carry.
inline int VotesNeeded(int voters, double threshold) {
  int needed = 1;
  while (needed < voters && !Carries(needed, voters, threshold)) ++needed;
  return needed;
}

}  // namespace apex
