#include "evaluation/ensemble/look_ahead.h"

#include <cmath>

#include "absl/strings/str_format.h"

namespace apex {
namespace {

// The log of how much likelier the record is at its own rate than at `rate`, which is lower. It is
// z^2 / 2 for a long record.
double Surprise(const LookAhead& record, double rate) {
  const double right = record.right;
  const double wrong = record.changes - record.right;
  if (right <= rate * record.changes) return 0;
  return right * std::log(right / record.changes / rate) +
         (wrong > 0 ? wrong * std::log(wrong / record.changes / (1 - rate)) : 0);
}

}  // namespace

LookAhead FindLookAhead(std::span<const int> positions, std::span<const double> moves, double limit,
                        int columns) {
  constexpr int kFarthest = 5;
  constexpr double kChance = 1e-3;
  constexpr double kTwoErrors = 2;
  const double skill = (1 + limit) / 2;
  LookAhead found;
  // The shift must cover the farthest future move that the positions predict.
  for (int rows = kFarthest; rows > 0; --rows) {
    found = {.rows = rows};
    for (size_t i = 1; i < positions.size() && i + rows <= moves.size(); ++i) {
      const double along = (positions[i] - positions[i - 1]) * moves[i + rows - 1];
      found.changes += along != 0 ? 1 : 0;
      found.right += along > 0 ? 1 : 0;
    }
    if (Surprise(found, 0.5) > std::log(kFarthest * columns / kChance) &&
        Surprise(found, skill) > kTwoErrors) {
      found.strength = LookAhead::Strength::kCertain;
      return found;
    }
  }
  // A short record proves nothing, but may still be too good to believe.
  if (Surprise(found, 0.5) > kTwoErrors && Surprise(found, skill) > kTwoErrors / 2) {
    found.strength = LookAhead::Strength::kLikely;
  }
  return found;
}

std::string Describe(const LookAhead& found) {
  return absl::StrFormat(
      "is right about %s on %.0f%% of the %d days on which it changes",
      found.rows == 1 ? "that day's move" : absl::StrFormat("the move %d rows on", found.rows - 1),
      100.0 * found.right / found.changes, found.changes);
}

}  // namespace apex
