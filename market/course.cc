#include "market/course.h"

#include <algorithm>
#include <cmath>

#include "market/simulator.h"

namespace apex {
namespace {

template <typename ValueAt>
double RootMeanSquare(Span span, ValueAt value_at) {
  double sum = 0;
  for (int i = span.begin; i < span.end; ++i) sum += std::pow(value_at(i), 2);
  return std::sqrt(sum / span.size());
}

// A trade must earn its cost back within the agent's horizon, 1 / (1 - discount) bars. At an edge
// of a fiftieth of the volatility per bar, that takes 50 x cost / volatility bars. Any longer
// horizon only adds noise to the targets.
double DiscountFor(double cost, double volatility) {
  return 1 - 1 / std::clamp(50 * cost / volatility, 2.0, 20.0);
}

}  // namespace

absl::StatusOr<Course> FitCourse(const Market& market, Span train, const Settings& settings) {
  Course course;
  course.rows = {train.begin, train.end - Simulator::kLookAhead};
  for (const FeatureColumn& column : market.features.columns) {
    const double size =
        RootMeanSquare({column.Newest(train.begin), column.Newest(train.end - 1) + 1},
                       [&](int i) { return column.values[i]; });
    course.scaling.offsets.push_back(0);
    course.scaling.scales.push_back(size > 0 ? static_cast<float>(1 / size) : 0);
  }

  const Rules rules(settings);
  const Rules costless = rules.WithoutCosts();
  const auto reward = [&](const Rules& under, int row) {
    Account account(under);
    return Simulator(market.prices, under).Step(account, 1, row).reward;
  };
  course.volatility = RootMeanSquare(course.rows, [&](int row) { return reward(costless, row); });
  if (!(course.volatility > 1e-12)) {
    return BadInput("nothing can be learned from ", Describe(market.bars, train), ": the price ",
                    "never moves, or market.capital cannot buy one unit");
  }
  const double cost = RootMeanSquare(
      course.rows, [&](int row) { return reward(costless, row) - reward(rules, row); });
  course.discount = settings.train_discount.value_or(DiscountFor(cost, course.volatility));

  constexpr double kTypicalProfit = 5;  // In one bar's volatilities.
  const std::vector<double>& close = market.prices.close;
  const std::vector<double>& adjustment = market.prices.adjustment;
  const double price_volatility = RootMeanSquare({train.begin + 1, train.end}, [&](int row) {
    return std::log(close[row] * adjustment[row] / (close[row - 1] * adjustment[row - 1]));
  });
  course.scaling.offsets.push_back(0);
  course.scaling.scales.push_back(
      price_volatility > 0 ? static_cast<float>(1 / (kTypicalProfit * price_volatility)) : 0);
  return course;
}

}  // namespace apex
