#include "evaluation/positions/look_ahead.h"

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

LookAhead::Strength StrengthOf(const LookAhead& record, double skill, double tries) {
  constexpr double kChance = 1e-3;
  constexpr double kTwoErrors = 2;
  if (Surprise(record, 0.5) > std::log(tries / kChance) && Surprise(record, skill) > kTwoErrors) {
    return LookAhead::Strength::kCertain;
  }
  // A short record proves nothing, but may still be too good to believe.
  const bool likely =
      Surprise(record, 0.5) > kTwoErrors && Surprise(record, skill) > kTwoErrors / 2;
  return likely ? LookAhead::Strength::kLikely : LookAhead::Strength::kNone;
}

LookAhead FindLookAhead(std::span<const int> positions, std::span<const double> moves, double limit,
                        int columns) {
  constexpr int kFarthest = 5;
  LookAhead found;
  // The shift must cover the farthest future move that the positions predict.
  for (int rows = kFarthest; rows > 0; --rows) {
    found = {.rows = rows};
    for (size_t i = 1; i < positions.size() && i + rows <= moves.size(); ++i) {
      const double along = (positions[i] - positions[i - 1]) * moves[i + rows - 1];
      found.changes += along != 0 ? 1 : 0;
      found.right += along > 0 ? 1 : 0;
    }
    found.strength = StrengthOf(found, (1 + limit) / 2, kFarthest * columns);
    if (found.strength == LookAhead::Strength::kCertain) break;
  }
  return found;
}

std::string Describe(const LookAhead& found) {
  return absl::StrFormat(
      "is right about %s on %.0f%% of the %.0f days on which it changes",
      found.rows == 1 ? "that day's move" : absl::StrFormat("the move %d rows on", found.rows - 1),
      100.0 * found.right / found.changes, found.changes);
}

}  // namespace apex
