#include "rl/plan/walk_data.h"

#include <algorithm>
#include <cmath>

#include "market/trading/simulator.h"

namespace apex {
namespace {

class Moments {
 public:
  template <typename ValueAt>
  Moments& Add(Span span, ValueAt value_at) {
    for (int i = span.begin; i < span.end; ++i) {
      const double value = value_at(i);
      sum_ += value;
      squares_ += value * value;
    }
    count_ += span.size();
    return *this;
  }

  double Mean() const { return sum_ / count_; }
  double RootMeanSquare() const { return std::sqrt(squares_ / count_); }

 private:
  double sum_ = 0;
  double squares_ = 0;
  double count_ = 0;
};

// With known costs, a long horizon adds no noise to the targets.
constexpr double kRecipesDiscount = 0.95;

// For the plain method. A trade must earn its cost back within the agent's horizon, 1 / (1 -
// discount) bars. At an edge of a fiftieth of the volatility per bar, that takes 50 x cost /
// volatility bars. Any longer horizon only adds noise to the targets.
double DiscountFor(double cost_in_volatilities) {
  return 1 - 1 / std::clamp(50 * cost_in_volatilities, 2.0, 20.0);
}

Scaling FitScaling(const MarketTable& table, const std::vector<Span>& train) {
  Scaling scaling;
  const auto add = [&](float offset, double size) {
    scaling.offsets.push_back(offset);
    scaling.scales.push_back(size > 1e-30 ? static_cast<float>(1 / size) : 0);
  };
  for (const FeatureColumn& column : table.features.columns) {
    const auto around = [&](float offset) {
      Moments moments;
      for (const Span span : train) {
        moments.Add({column.Newest(span.begin), column.Newest(span.end - 1) + 1},
                    [&](int i) { return column.values[i] - offset; });
      }
      return moments;
    };
    const float offset = column.centred ? static_cast<float>(around(0).Mean()) : 0;
    add(offset, around(offset).RootMeanSquare());
  }

  constexpr double kTypicalProfit = 5;  // In one bar's volatilities.
  const auto adjusted = [&](int row) {
    return table.prices.close[row] * table.prices.AdjustmentAt(row);
  };
  Moments returns;
  for (const Span span : train) {
    returns.Add({span.begin + 1, span.end},
                [&](int row) { return std::log(adjusted(row) / adjusted(row - 1)); });
  }
  add(0, kTypicalProfit * returns.RootMeanSquare());
  return scaling;
}

}  // namespace

bool WalkData::Holds(int row, int next_row) const {
  const auto symbol =
      std::ranges::upper_bound(symbols, row, {}, [](const SymbolSpan& s) { return s.rows.end; });
  return symbol != symbols.end() && symbol->rows.begin <= row && row <= next_row &&
         next_row <= symbol->rows.end;
}

WalkData FitWalkData(const MarketTable& table, const std::vector<Span>& train,
                     const Settings& settings) {
  Rules rules(settings);
  rules.cash_rate = 0;  // Interest is no sign that a price moves.
  const Rules costless = rules.WithoutCosts();
  const auto reward = [&](const Rules& under, int row) {
    Account account(under);
    return Simulator(table.prices, under).Step(account, 1, row).reward;
  };
  WalkData data;
  std::vector<Span> moving;
  Moments costs;  // In volatilities.
  for (const Span span : train) {
    const Span rows{span.begin, span.end - Simulator::kLookAhead};
    const double volatility =
        Moments().Add(rows, [&](int row) { return reward(costless, row); }).RootMeanSquare();
    if (!(volatility > 1e-12)) continue;
    data.Add(rows, volatility);
    moving.push_back(span);
    costs.Add(rows,
              [&](int row) { return (reward(costless, row) - reward(rules, row)) / volatility; });
  }
  data.discount = settings.train_discount.value_or(
      UsesRecipes(settings) ? kRecipesDiscount : DiscountFor(costs.RootMeanSquare()));
  data.scaling = FitScaling(table, moving);
  return data;
}

}  // namespace apex
