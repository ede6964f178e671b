#include "evaluation/backtest/random_baseline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>

#include "common/random.h"

namespace apex {
namespace {

// Sums over any stretch of a series that is joined end to start.
class CircularSums {
 public:
  explicit CircularSums(const std::vector<double>& values) : totals_(2 * values.size() + 1) {
    std::partial_sum(values.begin(), values.end(), totals_.begin() + 1);
    const double whole = totals_[values.size()];
    for (size_t i = 1; i <= values.size(); ++i) totals_[values.size() + i] = whole + totals_[i];
  }

  double Over(int first, int length) const { return totals_[first + length] - totals_[first]; }

 private:
  std::vector<double> totals_;
};

// 0 for short, 1 for out and 2 for long.
int SideOf(double position) { return position == 0 ? 1 : 2 * static_cast<int>(position > 0); }

// A sequence of positions as spells, which are runs of one position and can be shuffled.
class Spells {
 public:
  // `positions` are repeated or cut to fill `rows`. If `turn` is set, draw d keeps the spells in
  // their order, and delays them by d x turn rows.
  Spells(std::span<const double> positions, int rows, std::optional<double> turn)
      : rows_(rows), turn_(turn) {
    for (size_t row = 0, from = 0; std::cmp_less(row, rows); ++row) {
      const double position = positions[from];
      from = from + 1 == positions.size() ? 0 : from + 1;
      std::vector<int>& lengths = lengths_[SideOf(position)];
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
    for (const double position : order_) {
      std::vector<int>& pool = lengths[SideOf(position)];
      const int next = used[SideOf(position)]++;
      if (!turn_)
        std::swap(pool[next], pool[next + random.Below(static_cast<int>(pool.size()) - next)]);
      visit(position, row, pool[next]);
      row += pool[next];
    }
  }

  std::vector<double> Positions(int draw) const {
    std::vector<double> positions(rows_);
    Lay(draw, [&](double position, int first, int length) {
      for (int row = first; row < first + length; ++row)
        positions[row < rows_ ? row : row - rows_] = position;
    });
    return positions;
  }

 private:
  int rows_;
  std::optional<double> turn_;
  std::vector<double> order_;
  std::array<std::vector<int>, 3> lengths_;  // By side.
};

int CountEntries(std::span<const double> positions) {
  int entries = 0;
  double before = 0;
  for (const double position : positions) {
    entries += position != std::exchange(before, position) && position != 0 ? 1 : 0;
  }
  return entries;
}

// What each decision of a track asked for. An intraday track records that on the day after.
std::span<const double> Decided(const Track& track, const Rules& rules) {
  return rules.closes_daily ? std::span(track.position)
                            : std::span(track.target).first(track.target.size() - 1);
}

// Fewer where there are so many changes that the draws would be slow. They then hardly differ.
int DrawsFor(const Book& book, const Rules& rules) {
  constexpr int64_t kMostSpells = 4'000'000;
  int64_t entries = 1;
  for (const Track& track : book.parts) entries += CountEntries(Decided(track, rules));
  return static_cast<int>(
             std::clamp<int64_t>(kMostSpells / entries, 3, book.parts.size() > 1 ? 25 : 199)) |
         1;
}

}  // namespace

Strategy RandomBaseline(const Portfolio& portfolio, const Book& book,
                        const std::vector<const Decisions*>& symbols) {
  const Rules rules(portfolio.sleeve_settings);
  const size_t count = symbols.size();
  const bool several = count > 1;
  const int draws = DrawsFor(book, rules);
  const std::optional<double> turn =
      several ? std::optional(portfolio.dates.size() / (draws + 1.0)) : std::nullopt;

  std::vector<Spells> spells;
  std::vector<double> earned(draws + 1);
  for (size_t i = 0; i < count; ++i) {
    const Spells& own =
        spells.emplace_back(Decided(book.parts[(i + 1) % count], rules), symbols[i]->size(), turn);
    const CircularSums longs(symbols[i]->long_return);
    const CircularSums shorts(symbols[i]->short_return);
    for (int draw = 1; draw <= draws; ++draw) {
      own.Lay(draw, [&](double position, int first, int length) {
        earned[draw] += position < 0 && rules.closes_daily ? -position * shorts.Over(first, length)
                                                           : position * longs.Over(first, length);
      });
    }
  }
  std::vector<int> ranked(draws);
  std::iota(ranked.begin(), ranked.end(), 1);
  std::ranges::stable_sort(ranked, {}, [&](int draw) { return earned[draw]; });

  // Where the sequence wraps round, a spell can split or two can join. Such draws have another
  // number of trades, so they are skipped.
  int middling = ranked[draws / 2];
  const int entries = CountEntries(Decided(book.parts[0], rules));
  for (int step = 2; !several && step < draws / 5; ++step) {
    if (CountEntries(spells[0].Positions(middling)) == entries) break;
    middling = ranked[draws / 2 + (step % 2 == 0 ? step : -step) / 2];
  }

  const auto positions = std::make_shared<std::vector<std::pair<int, std::vector<double>>>>();
  for (size_t i = 0; i < count; ++i)
    positions->emplace_back(symbols[i]->first_row, spells[i].Positions(middling));
  return {
      [positions](size_t sleeve, int row) {
        const auto& [first_row, own] = (*positions)[sleeve];
        return own[std::min<size_t>(row - first_row, own.size() - 1)];
      },
      book.pooling == Pooling::kWeights ? Strategy::Kind::kWeights : Strategy::Kind::kPositions};
}

}  // namespace apex
