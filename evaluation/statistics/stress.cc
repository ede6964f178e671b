#include "evaluation/statistics/stress.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "evaluation/statistics/price_step.h"
#include "evaluation/statistics/statistics.h"

namespace apex {
namespace {

void Drop(const std::vector<bool>& dropped, Decisions& decisions) {
  for (std::vector<double>* returns : {&decisions.long_return, &decisions.short_return}) {
    if (returns->empty()) continue;
    std::vector<double> kept;
    for (int i = 0; i < decisions.size(); ++i) {
      if (!dropped[i]) kept.push_back((*returns)[i]);
    }
    const double mean = kept.empty() ? 0 : Mean(kept);
    for (int i = 0; i < decisions.size(); ++i) {
      if (dropped[i]) (*returns)[i] = mean;
    }
  }
}

double Median(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

void DropBars(std::span<const int> rows, Decisions& decisions) {
  std::vector<bool> dropped(decisions.size());
  for (const int row : rows) {
    // Whatever the fill, a bar's prices reach only its own decision and the two before it.
    const int own = row - decisions.first_row;
    for (int i = std::max(0, own - Simulator::kLookAhead); i <= own && i < decisions.size(); ++i) {
      dropped[i] = true;
    }
  }
  Drop(dropped, decisions);
}

void DropExtremeReturns(Decisions& decisions) {
  constexpr int kNeighbours = 128;
  constexpr double kDeviations = 3.5;
  constexpr double kMedianDeviation = 0.6745;  // Of a normal distribution.
  const std::vector<double>& returns = decisions.long_return;
  std::vector<bool> dropped(decisions.size());
  for (int first = 0; first < decisions.size(); first += kNeighbours) {
    const int end = std::min(first + kNeighbours, decisions.size());
    std::vector<double> near(returns.begin() + std::max(0, end - kNeighbours),
                             returns.begin() + end);
    const double middle = Median(near);
    std::erase(near, 0);  // A thin market stands still on most bars.
    if (near.empty()) continue;
    for (double& value : near) value = std::abs(value - middle);
    const double limit = kDeviations * Median(near) / kMedianDeviation;
    for (int i = first; i < end; ++i) dropped[i] = std::abs(returns[i] - middle) > limit;
  }
  Drop(dropped, decisions);
}

bool ChargeHalfAStep(const Market& market, const Rules& rules, Decisions& decisions) {
  const Bars& bars = market.bars;
  const Simulator simulator(market.prices, rules);
  const int first = decisions.first_row + 1;
  const std::vector<double> steps = PriceSteps(bars, {first, first + decisions.size()});
  const bool future = rules.point_value > 0;
  // The bounce shrinks with the square of the step, so half a step below this explains nothing.
  constexpr double kFine = 0.02;  // Of a bar's volatility.
  const double fine = kFine * StandardDeviation(decisions.long_return);
  bool raised = false;
  for (int i = 0; i < decisions.size(); ++i) {
    const double price = std::abs(bars.close[first + i]);
    const double per_point = future ? rules.point_value / rules.capital : 1 / price;
    const double half_step = std::min(steps[i] / 2 * per_point, 1.0);
    const double paid =
        (rules.cost_rate * price + simulator.Close(first + i).half_spread) * per_point +
        rules.contract_cost / rules.capital;
    if (half_step <= std::max(paid, fine)) continue;
    const float position = decisions.weight[i];
    const double sides = !rules.actions.carries_positions()
                             ? 2 * std::abs(position)
                             : std::abs(position - (i > 0 ? decisions.weight[i - 1] : 0));
    decisions.cost[i] += sides * (half_step - paid);
    raised = true;
  }
  return raised;
}

}  // namespace apex
