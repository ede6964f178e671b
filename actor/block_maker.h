// Plays blocks of experience: for each agent of a group, many lanes behind one forward pass.
//
// A block is a pure function of the seed, the agent, the block's number and the weights. Its lanes
// start at seeded rows with seeded positions, so nothing carries over from one block to the next.
#pragma once

#include <vector>

#include "actor/lane_values.h"
#include "actor/n_step.h"
#include "market/trading/simulator.h"
#include "rl/plan/plan.h"

namespace apex {

struct Experience {
  std::vector<Transition> transitions;  // [agent][lane][step]
  std::vector<float> td_errors;
  int64_t random_actions = 0;
  double log_return = 0;  // Of all steps together.
};

class BlockMaker {
 public:
  // Works for any group with as many agents and actions as `like`. `plan` must outlive it.
  BlockMaker(const Plan& plan, const Group& like);

  // Gives it the weights, [agent][parameter], for about `blocks` blocks of `group`.
  void Load(const Group& group, std::span<const float> weights, int blocks) {
    values_.Load(group, weights, int64_t{blocks} * lane_count_ * (step_count_ + 1));
  }

  const Experience& Play(const Group& group, int64_t block, double epsilon);

 private:
  struct Lane {
    Random random;
    Account account;
    int row;
    const SymbolSpan* symbol;
  };

  Lane StartLane(const Agent& agent, int64_t block, int lane) const;
  std::span<LaneStep> StepsOf(int agent, int lane);
  void Observe(const Group& group, int step);
  void Act(const Group& group, int step, double epsilon);

  const Plan& plan_;
  Rules rules_;
  Simulator simulator_;
  double risk_aversion_;
  std::vector<int> held_rungs_;
  int lane_count_;
  int step_count_;
  LaneValues values_;
  std::vector<Lane> lanes_;      // [agent][lane]
  std::vector<LaneStep> steps_;  // [agent][lane][step], with one more state than steps
  Experience experience_;
};

}  // namespace apex
