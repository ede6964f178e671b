#include "market/checks/untradable.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"

namespace apex {
namespace {

// Near the log of `to` over `from`, and as symmetric, but quicker. NaN unless both are prices.
double MoveBetween(double from, double to) {
  return from > 0 && to > 0 ? 2 * (to - from) / (to + from) : NAN;
}

struct TwoMoves {
  double first = 0;
  double second = 0;
};

// Appends moves_at(row) for a sample of `rows`, leaving out those with a NaN.
void SampleMoves(Span rows, std::vector<TwoMoves>& sample, auto moves_at) {
  for (int row = rows.begin; row < rows.end; row += rows.SampleStep()) {
    const TwoMoves moves = moves_at(row);
    if (!std::isnan(moves.first + moves.second)) sample.push_back(moves);
  }
}

TwoMoves MeanOf(std::span<const TwoMoves> sample) {
  TwoMoves sum;
  for (const auto [first, second] : sample) sum = {sum.first + first, sum.second + second};
  const auto count = static_cast<double>(sample.size());
  return {sum.first / count, sum.second / count};
}

// How far the second move follows the direction of the first, from -1 to 1, or 0 where chance could
// explain it. Unlike a correlation, it cannot be produced by a few crashes.
double SignLink(std::span<const TwoMoves> sample) {
  constexpr size_t kFewestRows = 100;
  if (sample.size() < kFewestRows) return 0;

  const TwoMoves mean = MeanOf(sample);
  TwoMoves size;
  double along = 0;
  double squares = 0;
  for (const TwoMoves moves : sample) {
    const double first = moves.first - mean.first;
    const double second = moves.second - mean.second;
    size = {size.first + std::abs(first), size.second + std::abs(second)};
    along += std::copysign(1.0, first) * second;
    squares += second * second;
  }
  constexpr double kStandardErrors = 5;
  constexpr double kRounding = 1e-9;  // Moves that are all alike differ by no more.
  const double noise = std::max(kStandardErrors * std::sqrt(squares),
                                kRounding * static_cast<double>(sample.size()));
  return std::abs(along) > noise ? along / std::max(size.first, size.second) : 0;
}

bool OpensAreStale(std::span<const SeriesPart> parts) {
  constexpr double kTakenBack = 0.25;  // Real indices are within 0.02 of 0, and Heikin-Ashi at 0.5.
  std::vector<TwoMoves> bodies_and_gaps;
  for (const auto [bars, rows] : parts) {
    SampleMoves({rows.begin + 1, rows.end}, bodies_and_gaps, [&](int row) {
      return TwoMoves{
          MoveBetween(bars->open[row - 1], bars->close[row - 1]),
          MoveBetween(bars->AdjustedClose(row - 1), bars->open[row] * bars->adjustment[row])};
    });
  }
  return SignLink(bodies_and_gaps) < -kTakenBack;
}

// An interpolated close lies midway between its neighbours, so a move equals the one before. In a
// market that happens about as often as a move that cancels the one before, whatever the tick.
bool AreInterpolated(std::span<const TwoMoves> neighbours) {
  const auto alike = [](double a, double b) { return std::abs(a - b) < 0.02 * std::abs(a + b); };
  const double drift = MeanOf(neighbours).first;
  double equal = 0;
  double opposite = 0;
  for (const auto [first, second] : neighbours) {
    if (first == 0 || second == 0) continue;
    equal += alike(first - drift, second - drift) ? 1 : 0;
    opposite += alike(first, -second) || alike(first - drift, drift - second) ? 1 : 0;
  }
  constexpr double kWithMomentum = 2.4;  // Equal moves for each opposite one, at a link of 0.4.
  constexpr double kStandardErrors = 4;
  return equal - kWithMomentum * opposite >
         kStandardErrors * std::sqrt(kWithMomentum * (equal + opposite));
}

std::string_view FaultOfCloses(std::span<const SeriesPart> parts) {
  std::vector<TwoMoves> neighbours;
  for (const auto [bars, rows] : parts) {
    const auto move = [&](int row) {
      return MoveBetween(bars->AdjustedClose(row - 1), bars->AdjustedClose(row));
    };
    SampleMoves({rows.begin + 2, rows.end}, neighbours,
                [&](int row) { return TwoMoves{move(row - 1), move(row)}; });
  }
  // Prices that can be traded at stay far inside these bounds. A two-bar mean is at 0.5.
  constexpr double kSmooth = 0.4;
  constexpr double kJagged = -0.35;
  const double link = SignLink(neighbours);
  if (link > kSmooth || AreInterpolated(neighbours)) {
    return "moves that repeat the last, as in smoothed or interpolated prices";
  }
  if (link < kJagged) {
    return "moves that undo the last, as with two sources mixed, or a bid and an ask";
  }
  return "";
}

}  // namespace

bool OpensAreStale(const Bars& bars, Span span) {
  const SeriesPart part{&bars, span};
  return OpensAreStale({&part, 1});
}

std::string WhyUntradable(std::span<const SeriesPart> parts) {
  const std::string_view closes = FaultOfCloses(parts);
  if (!OpensAreStale(parts)) return std::string(closes);
  return absl::StrCat(closes, closes.empty() ? "" : ", and ", kStaleOpens);
}

}  // namespace apex
