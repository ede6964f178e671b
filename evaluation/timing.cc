#include "evaluation/timing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "common/random.h"
#include "evaluation/statistics.h"

namespace apex {
namespace {

// Up to 4,999 draws, and fewer, down to 199, where each takes many steps.
int DrawsFor(size_t steps) {
  return static_cast<int>(std::clamp<size_t>(40'000'000 / std::max<size_t>(steps, 1), 199, 4999));
}

// Sums over any stretch of a series that is joined end to start.
class CircularSums {
 public:
  explicit CircularSums(const std::vector<double>& values) : totals_(2 * values.size() + 1) {
    for (size_t i = 0; i < 2 * values.size(); ++i)
      totals_[i + 1] = totals_[i] + values[i % values.size()];
  }
  double Over(int first, int length) const { return totals_[first + length] - totals_[first]; }

 private:
  std::vector<double> totals_;
};

// A sequence of positions as spells, which can be laid out afresh.
class Spells {
 public:
  // With a `turn`, draw d keeps the spells as they are, and starts them d x turn rows later.
  Spells(const std::vector<int8_t>& positions, std::optional<double> turn)
      : rows_(static_cast<int>(positions.size())), turn_(turn) {
    for (const int8_t position : positions) {
      std::vector<int>& lengths = lengths_[position + 1];
      if (order_.empty() || order_.back() != position) {
        order_.push_back(position);
        lengths.push_back(0);
      }
      ++lengths.back();
    }
  }

  // Calls visit(position, first row, length) for each spell. Rows run up to twice round. Draw 0
  // is the original.
  template <typename Visit>
  void Lay(int draw, Visit visit) const {
    std::array<std::vector<int>, 3> lengths = lengths_;
    Random random(Purpose::kTiming, {draw});
    int row = draw == 0 ? 0 : random.Below(rows_);
    if (turn_ && rows_ > 0) row = static_cast<int>(std::lround(draw * *turn_) % rows_);
    std::array<int, 3> used{};
    for (const int8_t position : order_) {
      std::vector<int>& pool = lengths[position + 1];
      const int next = used[position + 1]++;
      if (draw > 0 && !turn_)
        std::swap(pool[next], pool[next + random.Below(static_cast<int>(pool.size()) - next)]);
      visit(position, row, pool[next]);
      row += pool[next];
    }
  }

  std::vector<int8_t> Positions(int draw) const {
    std::vector<int8_t> positions(rows_);
    Lay(draw, [&](int8_t position, int first, int length) {
      for (int row = first; row < first + length; ++row) positions[row % rows_] = position;
    });
    return positions;
  }

 private:
  int rows_;
  std::optional<double> turn_;
  std::vector<int8_t> order_;
  std::array<std::vector<int>, 3> lengths_;  // Short, out and long.
};

size_t CountSpells(std::vector<int8_t> positions) {
  return std::ranges::unique(positions).begin() - positions.begin();
}

int CountEntries(const std::vector<int8_t>& positions) {
  int entries = 0;
  int8_t before = 0;
  for (const int8_t position : positions) {
    entries += position != std::exchange(before, position) && position != 0 ? 1 : 0;
  }
  return entries;
}

}  // namespace

Decisions ListDecisions(const Track& track, const Prices& prices, const Rules& rules) {
  const bool swing = rules.style == Style::kSwing;
  const Rules costless = rules.WithoutCosts();
  const Simulator simulator(prices, costless);
  const auto earned = [&](int position, int row) {
    Account account(costless);
    return std::expm1(simulator.Step(account, position, row).reward);
  };
  Decisions decisions;
  decisions.first_row = track.span.begin - (swing ? 0 : 1);
  const int end = track.span.end - (swing && rules.fill != Fill::kClose ? 2 : 1);
  for (int row = decisions.first_row; row < end; ++row) {
    decisions.position.push_back(track.position[simulator.FillRow(row) - track.span.begin]);
    decisions.long_return.push_back(earned(1, row));
    decisions.short_return.push_back(swing ? 0 : earned(-1, row));
  }
  decisions.cost.resize(decisions.position.size());
  double equity = track.capital;
  for (const Trade& trade : track.trades) {
    if (decisions.cost.empty()) break;
    // A future's returns above are shares of the capital, since its size does not follow the
    // equity.
    decisions.cost[std::min(trade.entry_row - simulator.FillRow(decisions.first_row),
                            end - decisions.first_row - 1)] +=
        trade.costs / (rules.point_value > 0 ? track.capital : equity);
    equity += trade.profit;
  }
  return decisions;
}

std::vector<double> TimingGains(const Decisions& decisions) {
  std::vector<double> gains(decisions.position.size());
  std::ranges::transform(decisions.cost, gains.begin(), std::negate());
  for (const int side : {1, -1}) {
    const std::vector<double>& returns = side > 0 ? decisions.long_return : decisions.short_return;
    const double share = static_cast<double>(std::ranges::count(decisions.position, side)) /
                         static_cast<double>(gains.size());
    const double mean = Mean(returns);
    for (size_t i = 0; i < gains.size(); ++i) {
      gains[i] += ((decisions.position[i] == side ? 1 : 0) - share) * (returns[i] - mean);
    }
  }
  return gains;
}

Interval BootstrapInterval(const std::vector<double>& values, double tail) {
  const auto count = static_cast<int>(values.size());
  const auto block = static_cast<int>(std::ceil(std::cbrt(count)));
  const CircularSums sums(values);
  Random random(Purpose::kBootstrap, {});
  std::vector<double> means(DrawsFor(4 * static_cast<size_t>(count / block)));
  for (double& mean : means) {
    for (int left = count; left > 0; left -= block)
      mean += sums.Over(random.Below(count), std::min(block, left));
    mean /= count;
  }
  std::ranges::sort(means);
  const auto skipped =
      static_cast<size_t>(std::max(0.0, tail * static_cast<double>(means.size() + 1) - 1));
  return {means[skipped], means[means.size() - 1 - skipped]};
}

RandomTiming TestRandomTiming(const std::vector<Decisions>& symbols) {
  size_t steps = 0;
  int longest = 0;
  for (const Decisions& decisions : symbols) {
    steps += CountSpells(decisions.position);
    longest = std::max(longest, static_cast<int>(decisions.position.size()));
  }
  const bool several = symbols.size() > 1;
  const int count = several ? std::min(1 + DrawsFor(steps), longest) : 1 + DrawsFor(steps);
  const std::optional<double> turn =
      several ? std::optional(static_cast<double>(longest) / count) : std::nullopt;
  std::vector<Spells> spells;
  std::vector<double> earned(count);
  for (const Decisions& decisions : symbols) {
    const Spells& own = spells.emplace_back(decisions.position, turn);
    const CircularSums longs(decisions.long_return);
    const CircularSums shorts(decisions.short_return);
    for (int draw = 0; draw < count; ++draw) {
      own.Lay(draw, [&](int8_t position, int first, int length) {
        if (position != 0) earned[draw] += (position > 0 ? longs : shorts).Over(first, length);
      });
    }
  }
  constexpr double kRounding = 1e-9;
  const auto as_good =
      std::ranges::count_if(earned, [&](double e) { return e >= earned[0] - kRounding; });
  const auto draws = static_cast<double>(earned.size());
  RandomTiming result{static_cast<double>(as_good) / draws, 1 / draws, {}};

  // Where the sequence wraps, a spell can split or two can join. Look past such draws.
  std::vector<int> ranked(earned.size() - 1);
  std::iota(ranked.begin(), ranked.end(), 1);
  std::ranges::stable_sort(ranked, {}, [&](int draw) { return earned[draw]; });
  for (int step = 0; step < (several ? 1 : count / 10); ++step) {
    result.typical.clear();
    for (const Spells& own : spells) {
      result.typical.push_back(
          own.Positions(ranked[ranked.size() / 2 + (step % 2 == 0 ? step : -step) / 2]));
    }
    if (CountEntries(result.typical.front()) == CountEntries(symbols.front().position)) break;
  }
  return result;
}

}  // namespace apex
