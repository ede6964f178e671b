#include "market/checks/untradable.h"

#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "market/checks/sign_link.h"

namespace apex {
namespace {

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
