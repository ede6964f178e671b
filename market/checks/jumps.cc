#include "market/checks/jumps.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "market/checks/moves.h"

namespace apex {
namespace {

// Sizes are in logs. The smallest common split is 5 for 4, which is 0.22.
constexpr double kSmallest = 0.15;
constexpr double kHalving = 0.6;
constexpr double kUsualMoves = 8;
constexpr int kLongestBadQuote = 5;  // In bars.

double Move(const Bars& bars, int from, int to) {
  return std::log(bars.AdjustedClose(to) / bars.AdjustedClose(from));
}

// How many times its usual size each sign of news has. One that the file cannot show is NaN.
struct Signs {
  double trading = NAN;
  double range = NAN;
  double unrest = NAN;
};

// Measures periods of `length` bars. Period 0 starts at `row`.
class Surroundings {
 public:
  Surroundings(const Bars& bars, int row, int length) : bars_(bars), row_(row), length_(length) {}

  double Volume(int period) const {
    double sum = 0;
    for (int row = Rows(period).begin; row < Rows(period).end; ++row) {
      sum += bars_.volume[row] / bars_.adjustment[row];
    }
    return sum;
  }

  double Range(int period) const {
    double high = 0;
    double low = INFINITY;
    for (int row = Rows(period).begin; row < Rows(period).end; ++row) {
      for (const double price : {bars_.high[row], bars_.low[row], bars_.close[row]}) {
        if (price <= 0) continue;
        high = std::max(high, price * bars_.adjustment[row]);
        low = std::min(low, price * bars_.adjustment[row]);
      }
    }
    return high > low ? std::log(high / low) : NAN;
  }

  double Change(int period) const {
    const Span rows = Rows(period);
    return rows.size() > 0 ? std::abs(Move(bars_, std::max(0, rows.begin - 1), rows.end - 1)) : NAN;
  }

  double Median(double (Surroundings::*measure)(int) const, Span periods) const {
    constexpr size_t kFewest = 3;
    std::vector<double> values;
    for (int period = periods.begin; period < periods.end; ++period) {
      values.push_back((this->*measure)(period));
    }
    return MedianAboveZero(std::move(values), kFewest);
  }

  // The reference is the 40 periods before period 0. If the file starts too late for that, later
  // periods make up the number.
  double Usual(double (Surroundings::*measure)(int) const) const {
    constexpr int kPeriods = 40;
    const int first = -std::min(kPeriods, row_ / length_);
    return Median(measure, {first, first + kPeriods});
  }

 private:
  Span Rows(int period) const {
    const auto at = [&](int each) { return std::clamp(row_ + each * length_, 0, bars_.size()); };
    return {at(period), at(period + 1)};
  }

  const Bars& bars_;
  int row_;
  int length_;
};

Signs SignsOf(const Bars& bars, const Jump& jump) {
  // A session's first bar is always busy, so a lasting jump is judged by whole days.
  constexpr int kMostBars = 1440;
  const int row = jump.rows.begin;
  const bool lasting = jump.kind == Jump::Kind::kLasting;
  const int bars_a_day = row - bars.RowAt(bars.time[row - 1] - 20 * kHour);
  const Surroundings periods(bars, row, lasting ? std::clamp(bars_a_day, 1, kMostBars) : 1);

  Signs signs;
  // After a split the volume in shares stays at a new level, while the value traded does not
  // change.
  const double volume = periods.Volume(0) / periods.Usual(&Surroundings::Volume);
  const double over_later = periods.Volume(0) / periods.Median(&Surroundings::Volume, {5, 25});
  if (!std::isnan(volume))
    signs.trading = std::min(volume, std::fmax(volume * jump.factor, over_later));
  // A bad price stretches its own bar's range, which is then no evidence.
  const double size = std::abs(std::log(jump.factor));
  if (lasting && (size < kHalving || periods.Range(0) < size / 2)) {
    signs.range = periods.Range(0) / periods.Usual(&Surroundings::Range);
  }
  const int after = jump.kind == Jump::Kind::kUndone ? jump.rows.size() + 1 : 1;
  signs.unrest = periods.Median(&Surroundings::Change, {after, after + 5}) /
                 periods.Usual(&Surroundings::Change);
  return signs;
}

// A larger jump needs clearer signs of news. If it closely matches a common split, high volatility
// is not enough: it also needs heavy trading.
bool HasNews(const Signs& signs, double size, bool matches_a_split) {
  constexpr double kHeavy = 2.5;
  if (matches_a_split && signs.trading < kHeavy) return false;
  constexpr double kNoise = 0.25;  // Of the log of a range, or of a few bars' moves.
  double sum = 0;
  double weights = 0;
  for (const auto [times_usual, weight, noise] :
       {std::array{signs.trading, 1.5, 0.0}, {signs.range, 1, kNoise}, {signs.unrest, 1, kNoise}}) {
    if (std::isnan(times_usual)) continue;
    sum += weight * std::max(0.0, std::log(times_usual) - noise);
    weights += weight;
  }
  const bool unlikely = matches_a_split && size > kHalving && std::isnan(signs.trading);
  return weights > 0 && sum / weights > 0.28 + 0.42 * size + (unlikely ? 0.5 : 0);
}

// What kind of jump starts at `row`, if the price jumps there at all.
std::optional<Jump> JumpAt(const Bars& bars, int row, int end, bool in_points) {
  const double before = bars.AdjustedClose(row - 1);
  const double close = bars.AdjustedClose(row);
  const double open = bars.open[row] * bars.adjustment[row];
  const auto far = [](double a, double b) { return std::max(a, b) > 1.15 * std::min(a, b); };
  const bool closed_far = far(before, close);
  const bool opened_far =
      open > 0 && far(before, open) && far(open, close) && (open > before) == (open > close);
  if ((!closed_far && !opened_far) || std::min(before, close) <= 0) return std::nullopt;

  const double usual = UsualMove(row, end, [&](int at) { return Move(bars, at - 1, at); });
  const double usual_points = UsualMove(
      row, end, [&](int at) { return bars.AdjustedClose(at) - bars.AdjustedClose(at - 1); });
  const auto unusual = [&](double from, double to) {
    const double size = std::abs(std::log(to / from));
    return size > kSmallest && size > kUsualMoves * usual &&
           (!in_points || std::abs(to - from) > kUsualMoves * usual_points);
  };
  // Where most opens are off, the column is on another scale, and fills avoid it.
  const auto gap_at = [&](int at) {
    return std::log(bars.open[at] * bars.adjustment[at] / bars.AdjustedClose(at - 1));
  };
  if (opened_far && unusual(before, open) && unusual(open, close) &&
      std::abs(gap_at(row)) > std::fmax(kUsualMoves * UsualMove(row, end, gap_at), 0.0)) {
    return {{Jump::Kind::kOpen, {row, row + 1}, open / before}};
  }
  if (!unusual(before, close)) return std::nullopt;
  const double move = Move(bars, row - 1, row);
  for (int back = row + 1; back < std::min(end, row + kLongestBadQuote + 1); ++back) {
    const double left = Move(bars, row - 1, back) / move;
    const double undone = -Move(bars, back - 1, back) / move;
    if (std::abs(left) < 0.3 && undone > 0.7) {
      return {{Jump::Kind::kUndone, {row, back}, close / before}};
    }
  }
  return {{Jump::Kind::kLasting, {row, row + 1}, close / before}};
}

}  // namespace

SplitGuess GuessSplit(const Bars& bars, const Jump& jump) {
  const int row = jump.rows.begin;
  const double gap = bars.open[row] * bars.adjustment[row] / bars.AdjustedClose(row - 1);
  const bool gapped = gap > 0 && std::log(gap) / std::log(jump.factor) > 0.5;
  const double ratio = 1 / (gapped ? gap : jump.factor);
  SplitGuess best{ratio, 1, INFINITY};
  const auto consider = [&](double fresh, double old) {
    const double miss = std::abs(std::log(fresh / old / ratio));
    if (miss < best.miss) best = {fresh, old, miss};
  };
  for (const auto [fresh, old] : {std::pair{5, 4}, {4, 3}, {3, 2}, {5, 2}}) consider(fresh, old);
  for (const int shares : {2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100, 200, 1000}) {
    consider(shares, 1);
    consider(1, shares);
  }
  constexpr double kDaysMove = 0.15;
  return best.miss < kDaysMove ? best : SplitGuess{ratio, 1, best.miss};
}

std::optional<Jump> NextJump(const Bars& bars, int from, bool in_points) {
  const int end = bars.size() - (bars.ends_worthless ? 1 : 0);
  for (int row = std::max(1, from); row < end; ++row) {
    const std::optional<Jump> jump = JumpAt(bars, row, end, in_points);
    if (!jump) continue;
    const Signs signs = SignsOf(bars, *jump);
    const double size = std::abs(std::log(jump->factor));
    // Without volumes news hardly shows, and below this size real moves far outnumber splits.
    constexpr double kSmallestWithoutVolume = 0.33;
    const bool excused = jump->kind == Jump::Kind::kLasting && size < kSmallestWithoutVolume &&
                         std::isnan(signs.trading);
    const bool matches = jump->kind == Jump::Kind::kLasting &&
                         GuessSplit(bars, *jump).miss < 0.05 * std::min(size, 1.0);
    if (!excused && !HasNews(signs, size, matches)) return jump;
    if (jump->kind == Jump::Kind::kUndone) row = jump->rows.end;
  }
  return std::nullopt;
}

}  // namespace apex
