#include "evaluation/backtest/random_baseline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "common/random.h"
#include "evaluation/statistics/timing.h"

namespace apex {
namespace {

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

// A sequence of positions as spells, which are runs of one position and can be shuffled.
class Spells {
 public:
  // If `turn` is set, draw d keeps the spells in their order, and delays them by d x turn rows.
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

  // Calls visit(position, first row, length) for each spell. Rows run up to twice round.
  template <typename Visit>
  void Lay(int draw, Visit visit) const {
    std::array<std::vector<int>, 3> lengths = lengths_;
    Random random(Purpose::kTiming, {draw});
    int row = random.Below(rows_);
    if (turn_ && rows_ > 0) row = static_cast<int>(std::lround(draw * *turn_) % rows_);
    std::array<int, 3> used{};
    for (const int8_t position : order_) {
      std::vector<int>& pool = lengths[position + 1];
      const int next = used[position + 1]++;
      if (!turn_)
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

int CountEntries(const std::vector<int8_t>& positions) {
  int entries = 0;
  int8_t before = 0;
  for (const int8_t position : positions) {
    entries += position != std::exchange(before, position) && position != 0 ? 1 : 0;
  }
  return entries;
}

}  // namespace

std::vector<Track> RandomBaseline(const Portfolio& portfolio, const Tracks& strategy) {
  const Rules rules(portfolio.sleeve_settings);
  const size_t count = strategy.size();
  std::vector<Decisions> symbols;
  symbols.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    symbols.push_back(ListDecisions(*strategy[i], portfolio.sleeves[i].market->prices, rules));
  }
  const bool several = count > 1;
  const int draws = several ? 25 : 199;
  const std::optional<double> turn =
      several ? std::optional(portfolio.dates.size() / (draws + 1.0)) : std::nullopt;
  std::vector<Spells> spells;
  std::vector<double> earned(draws + 1);
  for (size_t i = 0; i < count; ++i) {
    const std::vector<int8_t>& model = symbols[(i + 1) % count].position;
    std::vector<int8_t> positions(symbols[i].size());
    for (size_t row = 0; row < positions.size(); ++row) positions[row] = model[row % model.size()];
    const Spells& own = spells.emplace_back(positions, turn);
    const CircularSums longs(symbols[i].long_return);
    const CircularSums shorts(symbols[i].short_return);
    for (int draw = 1; draw <= draws; ++draw) {
      own.Lay(draw, [&](int8_t position, int first, int length) {
        if (position != 0) earned[draw] += (position > 0 ? longs : shorts).Over(first, length);
      });
    }
  }
  std::vector<int> ranked(draws);
  std::iota(ranked.begin(), ranked.end(), 1);
  std::ranges::stable_sort(ranked, {}, [&](int draw) { return earned[draw]; });

  // Where the sequence wraps round, a spell can split or two can join. Such draws have another
  // number of trades, so they are skipped.
  int middling = ranked[draws / 2];
  const int entries = CountEntries(symbols[0].position);
  for (int step = 2; !several && step < draws / 5; ++step) {
    if (CountEntries(spells[0].Positions(middling)) == entries) break;
    middling = ranked[draws / 2 + (step % 2 == 0 ? step : -step) / 2];
  }
  std::vector<Track> tracks;
  for (size_t i = 0; i < count; ++i) {
    const std::vector<int8_t> positions = spells[i].Positions(middling);
    const Sleeve& sleeve = portfolio.sleeves[i];
    tracks.push_back(
        RunBacktest({sleeve.market->prices, rules}, sleeve.rows, [&](int row, const Account&) {
          return positions[std::min<size_t>(row - symbols[i].first_row, positions.size() - 1)];
        }));
  }
  return tracks;
}

}  // namespace apex
