#include "actor/block_maker.h"

#include <algorithm>
#include <cmath>

#include "rl/risk.h"

namespace apex {

BlockMaker::BlockMaker(const Plan& plan, const Group& like)
    : plan_(plan),
      rules_(plan.settings),
      simulator_(plan.prices, rules_),
      risk_aversion_(rules_.actions.has_part_sizes()
                         ? plan.settings.train_risk_aversion.value_or(kUsualRiskAversion)
                         : 0),
      held_rungs_(rules_.actions.HeldRungs()),
      lane_count_(plan.settings.actor_lanes),
      step_count_(plan.settings.actor_steps),
      values_(plan, like),
      steps_(like.size() * lane_count_ * (step_count_ + 1)) {
  experience_.transitions.resize(like.size() * lane_count_ * step_count_);
  experience_.td_errors.resize(experience_.transitions.size());
}

BlockMaker::Lane BlockMaker::StartLane(const Agent& agent, int64_t block, int lane) const {
  Random random(Purpose::kActing, {plan_.settings.train_seed, agent.number, block, lane});
  // Every row with room for a whole lane after it is an equally likely start.
  const std::vector<SymbolSpan>& symbols = plan_.walks[agent.walk].symbols;
  const auto starts_before = [&](const SymbolSpan& symbol) {
    return symbol.rows_before - static_cast<int>(&symbol - symbols.data()) * (step_count_ - 1);
  };
  const int start =
      random.Below(starts_before(symbols.back()) + symbols.back().rows.size() - step_count_ + 1);
  const SymbolSpan& symbol = *(std::ranges::upper_bound(symbols, start, {}, starts_before) - 1);
  const Span rows = symbol.rows;
  const int row = rows.begin + start - starts_before(symbol);
  Account account(rules_);
  const auto rungs = static_cast<int>(held_rungs_.size());
  if (const int rung = rungs > 1 ? held_rungs_[random.Below(rungs)] : 0; rung != 0) {
    constexpr int kLongestHolding = 32;
    simulator_.Execute(account, rules_.actions.PositionOf(rung),
                       std::max(rows.begin, row - random.Below(kLongestHolding)) - 1);
  }
  return {random, account, row, &symbol};
}

std::span<LaneStep> BlockMaker::StepsOf(int agent, int lane) {
  const size_t states = step_count_ + 1;
  return std::span(steps_).subspan((agent * lane_count_ + lane) * states, states);
}

void BlockMaker::Observe(const Group& group, int step) {
  for (int agent = 0; agent < std::ssize(group); ++agent) {
    for (int index = 0; index < lane_count_; ++index) {
      const Lane& lane = lanes_[agent * lane_count_ + index];
      LaneStep& state = StepsOf(agent, index)[step];
      state.row = lane.row;
      state.rung = rules_.actions.RungOf(lane.account.position());
      state.open_profit = simulator_.View(lane.account.stance(), lane.row).open_profit;
      values_.Visit(agent, index, state.row, state.rung, state.open_profit);
    }
  }
  values_.Evaluate();
}

void BlockMaker::Act(const Group& group, int step, double epsilon) {
  for (int agent = 0; agent < std::ssize(group); ++agent) {
    const Side side = group[agent].side;
    for (int index = 0; index < lane_count_; ++index) {
      Lane& lane = lanes_[agent * lane_count_ + index];
      LaneStep& state = StepsOf(agent, index)[step];
      const std::span<const float> q = values_.Of(agent, index);
      state.action = static_cast<int>(std::ranges::max_element(q) - q.begin());
      state.best_q = q[state.action];
      if (step == step_count_) continue;

      if (lane.random.Uniform() < epsilon) {
        state.action = lane.random.Below(rules_.actions.ActionCount(side));
        ++experience_.random_actions;
      }
      state.action_q = q[state.action];
      const double target =
          rules_.actions.PositionOf(rules_.actions.TargetOf(side, state.action, state.rung));
      const Funds funds{.rebalances = rules_.RebalancesAfter(lane.row - lane.symbol->rows.begin)};
      const auto [reward, terminal] = simulator_.Step(lane.account, target, lane.row++, funds);
      experience_.log_return += reward;
      state.reward =
          static_cast<float>(reward / lane.symbol->volatility - RiskCharge(risk_aversion_, target));
      state.terminal = terminal;
      if (terminal) lane.account = Account(rules_);
    }
  }
}

const Experience& BlockMaker::Play(const Group& group, int64_t block, double epsilon) {
  lanes_.clear();
  for (const Agent& agent : group) {
    for (int lane = 0; lane < lane_count_; ++lane) lanes_.push_back(StartLane(agent, block, lane));
  }
  experience_.random_actions = 0;
  experience_.log_return = 0;
  for (int step = 0; step <= step_count_; ++step) {
    Observe(group, step);
    Act(group, step, epsilon);
  }

  size_t first = 0;
  for (int agent = 0; agent < std::ssize(group); ++agent) {
    const auto discount = static_cast<float>(plan_.walks[group[agent].walk].discount);
    for (int lane = 0; lane < lane_count_; ++lane, first += step_count_) {
      MakeTransitions(StepsOf(agent, lane), plan_.settings.train_n_step, discount,
                      std::span(experience_.transitions).subspan(first),
                      std::span(experience_.td_errors).subspan(first));
    }
  }
  // Finite weights can still make Q overflow. The learner will mark that agent as diverged. Until
  // then its errors must stay finite, or the whole group's block would be refused.
  std::ranges::replace_if(
      experience_.td_errors, [](float error) { return !std::isfinite(error); }, 0);
  return experience_;
}

}  // namespace apex
