#include "learner/recipes/validation_loss.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/ensemble.h"
#include "model/q_function.h"
#include "rl/plan/holding_rewards.h"

namespace apex {
namespace {

constexpr int kChunkRows = 128;

// Calls visit(row, its place in the chunk) for each of `rows`, with `q` evaluated for a flat
// account.
void VisitRows(const Observer& observer, Span rows, QFunction& q, auto visit) {
  for (int first = rows.begin; first < rows.end; first += kChunkRows) {
    const int count = std::min(kChunkRows, rows.end - first);
    for (int i = 0; i < count; ++i) observer.Observe(first + i, {}, q.input(0, i));
    q.Evaluate();
    for (int i = 0; i < count; ++i) visit(first + i, i);
  }
}

// An advantage D is the next reward plus the discounted clamp(D') of the bar after. D' has seen
// that reward, so an agent's own TD error can be lowered without forecasting anything. Here the
// part of clamp(D') that clamp(D) predicts takes its place, which leaves a pure forecast of the
// reward.
class ForecastError {
 public:
  // With `any_offset`, D may stand above or below the reward by any fixed amount.
  ForecastError(double cost, double discount, bool any_offset)
      : cost_(cost), discount_(discount), any_offset_(any_offset) {}

  void Add(double advantage, double next_advantage, double reward) {
    const double now = std::clamp(advantage, -cost_, cost_);
    const double next = std::clamp(next_advantage, -cost_, cost_);
    const double error = reward - advantage;
    if (long_ ? advantage < -cost_ : advantage > cost_) {
      long_ = !long_;
      profit_ -= cost_;
    }
    if (long_) profit_ += reward;
    count_ += 1;
    now_ += now;
    next_ += next;
    error_ += error;
    now_squared_ += now * now;
    now_by_next_ += now * next;
    now_by_error_ += now * error;
    error_squared_ += error * error;
  }

  // A swing agent's D says little about the next reward while it lies between the costs, where it
  // only keeps the position. The wider that band, the more its profit counts beside its errors.
  double Loss() const { return SumOfSquares() - (discount_ > 0 ? cost_ * profit_ : 0); }

 private:
  // The sum of (reward - D + discount x (a + b x clamp(D)))^2, where a and b are from least
  // squares.
  double SumOfSquares() const {
    if (count_ == 0) return 0;
    const double mean_now = now_ / count_;
    const double mean_next = next_ / count_;
    const double variance = now_squared_ / count_ - mean_now * mean_now;
    const double covariance = now_by_next_ / count_ - mean_now * mean_next;
    const double slope = variance > 1e-12 ? discount_ * covariance / variance : 0;
    const double offset =
        (any_offset_ ? -error_ / count_ : discount_ * mean_next) - slope * mean_now;
    return error_squared_ + 2 * (offset * error_ + slope * now_by_error_) +
           offset * offset * count_ + 2 * offset * slope * now_ + slope * slope * now_squared_;
  }

  double cost_;
  double discount_;
  bool any_offset_;
  bool long_ = false;
  double profit_ = 0;

  // Sums over the rows. `now` is clamp(D), `next` is clamp(D'), and `error` is reward - D.
  double count_ = 0, now_ = 0, next_ = 0, error_ = 0;
  double now_squared_ = 0, now_by_next_ = 0, now_by_error_ = 0, error_squared_ = 0;
};

// For agents of one walk and side.
void AddLosses(const Plan& plan, const std::vector<TrainedAgent*>& agents) {
  const Agent& like = agents.front()->agent;
  const WalkData& walk = plan.walks[like.walk];
  const ActionSpace actions(plan.settings);
  const bool swing = actions.carries_positions();
  const double cost = HoldingRewards(plan, like.side, walk).cost();
  const auto count = static_cast<int>(agents.size());
  QFunction q(ShapeOf(plan.settings, plan.features.Width(), like.side), count, kChunkRows,
              QFunction::Inputs::kShared);
  auto weights = q.weights().begin();
  for (const TrainedAgent* agent : agents)
    weights = std::ranges::copy(agent->snapshots, weights).out;

  // A move's D is what it adds to Q from flat, once the cost of trading is taken out again.
  const std::vector<Move> moves = actions.MovesOf(like.side);
  const auto advantage = [&](int agent, int place, int k) {
    const Move move = moves[k];
    const double traded =
        std::abs(actions.PositionOf(move.to)) - std::abs(actions.PositionOf(move.from));
    return (q.Q(agent, place, 1 + k) - q.Q(agent, place, swing ? k : 0) + cost * traded) /
           actions.WidthOf(move);
  };

  const auto holdings = static_cast<int>(moves.size());
  // The charge for risk shifts D by an amount that each agent has chosen for itself.
  std::vector<ForecastError> errors(holdings * count,
                                    {cost, swing ? walk.discount : 0, actions.has_part_sizes()});
  std::vector<double> before(errors.size());
  for (const Span span : walk.validation) {
    // These decisions' rewards lie wholly inside the span.
    const Span rows = actions.DecisionRows(span);
    const Span scored{rows.begin, rows.end - (swing ? 2 : 1)};
    if (scored.size() < 1) continue;
    const HoldingRewards rewards(plan, like.side, {scored});
    VisitRows(plan.ObserverFor(like), {scored.begin, scored.end + 1}, q, [&](int row, int place) {
      for (int i = 0; i < holdings * count; ++i) {
        const double now = advantage(i % count, place, i / count);
        if (row > scored.begin) errors[i].Add(before[i], now, rewards.Gross(row - 1)[i / count]);
        before[i] = now;
      }
    });
  }
  // A swing agent's moves all forecast one return, so together they count once.
  for (int i = 0; i < holdings * count; ++i)
    agents[i % count]->validation_loss += errors[i].Loss() / (swing ? holdings : 1);
}

}  // namespace

void AddValidationLosses(const Plan& plan, std::vector<TrainedAgent>& agents) {
  std::map<std::pair<int, Side>, std::vector<TrainedAgent*>> alike;
  for (TrainedAgent& trained : agents) {
    if (!trained.diverged) alike[{trained.agent.walk, trained.agent.side}].push_back(&trained);
  }
  for (const auto& [key, some] : alike) AddLosses(plan, some);
}

}  // namespace apex
