// The result of training one agent: its snapshots, chosen on its walk's validation span.
#pragma once

#include <span>
#include <vector>

#include "rl/plan/plan.h"

namespace apex {

// One epoch of one agent.
struct EpochRecord {
  double td_error = 0;           // The mean absolute error in training.
  double validation_return = 0;  // The log return of the epoch's snapshot, trading alone.
};

struct TrainedAgent {
  Agent agent;
  bool diverged = false;
  std::vector<float> snapshots;  // [SnapshotsPerSeed()][parameter]; none if it diverged.
  std::vector<EpochRecord> epochs;
  double validation_loss =
      0;  // With the recipes method, once it has finished; see AddValidationLosses.
};

// The log return of one network that trades its walk's validation span by itself; with several
// symbols, the mean of theirs.
double Validate(const Plan& plan, const Agent& agent, std::span<const float> weights);

// Records the epoch, and keeps its weights if they are to vote. Of equal scores, the later wins.
void EndEpoch(EpochRecord epoch, std::span<const float> weights, Snapshots keep,
              TrainedAgent& trained);

}  // namespace apex
