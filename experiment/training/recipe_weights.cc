#include "experiment/training/recipe_weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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
  ForecastError(double cost, double discount) : cost_(cost), discount_(discount) {}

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
    const double offset = discount_ * mean_next - slope * mean_now;
    return error_squared_ + 2 * (offset * error_ + slope * now_by_error_) +
           offset * offset * count_ + 2 * offset * slope * now_ + slope * slope * now_squared_;
  }

  double cost_;
  double discount_;
  bool long_ = false;
  double profit_ = 0;

  // Sums over the rows. `now` is clamp(D), `next` is clamp(D'), and `error` is reward - D.
  double count_ = 0, now_ = 0, next_ = 0, error_ = 0;
  double now_squared_ = 0, now_by_next_ = 0, now_by_error_ = 0, error_squared_ = 0;
};

std::vector<double> ValidationLosses(const Plan& plan,
                                     const std::vector<const TrainedAgent*>& agents) {
  const Agent& like = agents.front()->agent;
  const WalkData& walk = plan.walks[like.walk];
  const ActionSpace actions(plan.settings);
  const double cost = HoldingRewards(plan, like.side, walk).cost();
  const double discount = actions.carries_positions() ? walk.discount : 0;
  const auto count = static_cast<int>(agents.size());
  QFunction q(ShapeOf(plan.settings, plan.features.Width(), like.side), count, kChunkRows,
              QFunction::Inputs::kShared);
  auto weights = q.weights().begin();
  for (const TrainedAgent* agent : agents)
    weights = std::ranges::copy(agent->snapshots, weights).out;

  const int holdings = HoldingCount(like.side);
  std::vector<ForecastError> errors(holdings * count, {cost, discount});
  std::vector<double> before(errors.size());
  for (const Span span : walk.validation) {
    // These decisions' rewards lie wholly inside the span.
    const Span rows = actions.DecisionRows(span);
    const Span scored{rows.begin, rows.end - (actions.carries_positions() ? 2 : 1)};
    if (scored.size() < 1) continue;
    const HoldingRewards rewards(plan, like.side, {scored});
    VisitRows(plan.ObserverFor(like), {scored.begin, scored.end + 1}, q, [&](int row, int place) {
      for (int i = 0; i < holdings * count; ++i) {
        const int holding = i / count;
        const double now = q.Q(i % count, place, 1 + holding) - q.Q(i % count, place, 0) + cost;
        if (row > scored.begin) errors[i].Add(before[i], now, rewards.Gross(row - 1, holding));
        before[i] = now;
      }
    });
  }
  std::vector<double> sums(count);
  for (int i = 0; i < holdings * count; ++i) sums[i % count] += errors[i].Loss();
  return sums;
}

}  // namespace

std::vector<double> WeighRecipes(const Plan& plan, const std::vector<const TrainedAgent*>& agents) {
  std::vector<double> weights = ValidationLosses(plan, agents);
  // Finite weights can still make Q overflow.
  for (double& error : weights) error = std::isfinite(error) ? error : 1e300;
  const double least = std::ranges::min(weights);
  for (double& weight : weights) weight = std::exp((least - weight) / 4);
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= sum;
  return weights;
}

std::vector<int> ShareSeats(const std::vector<double>& weights, int seats) {
  std::vector<double> running(weights.size());
  std::partial_sum(weights.begin(), weights.end(), running.begin());
  std::vector<int> holders(seats);
  for (int seat = 0; seat < seats; ++seat) {
    const double middle = (seat + 0.5) / seats * running.back();
    holders[seat] = static_cast<int>(std::ranges::lower_bound(running, middle) - running.begin());
  }
  return holders;
}

}  // namespace apex
