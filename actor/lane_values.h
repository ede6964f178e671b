// The Q-values of the states that an actor's lanes are in.
//
// Unless agents see their open profit, a state is just a row and a position. Where the lanes will
// visit more states than there are, each is computed only once. That changes no result.
#pragma once

#include <span>
#include <vector>

#include "model/q_function.h"
#include "rl/plan/plan.h"

namespace apex {

class LaneValues {
 public:
  // Works for any group with as many agents and actions as `like`. `plan` must outlive it.
  LaneValues(const Plan& plan, const Group& like);

  // `weights` is [agent][parameter]. Each agent's lanes will visit `visits` states with them.
  void Load(const Group& group, std::span<const float> weights, int64_t visits);

  // Tell it every lane's state, then call Evaluate, and then read the values.
  void Visit(int agent, int lane, int row, int rung, float open_profit);
  void Evaluate();
  std::span<const float> Of(int agent, int lane) const {
    return {&values_[places_[agent * lanes_ + lane] * actions_], actions_};
  }

 private:
  struct Market {
    Observer observer;
    Span rows;
  };

  void Observe(int agent, int lane, int row, int rung, float open_profit);
  // Evaluates the lanes' observations, and stores each agent's values from its place `first` on.
  void Compute(size_t first);

  const Plan& plan_;
  ActionSpace space_;
  std::vector<int> rungs_;
  int lanes_;
  size_t actions_;
  QFunction q_;
  std::vector<Market> markets_;  // For each agent.
  bool has_every_state_ = false;
  size_t places_each_ = 0;
  std::vector<float> values_;   // [agent][place][action]
  std::vector<size_t> places_;  // [agent][lane]
};

}  // namespace apex
