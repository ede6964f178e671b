#include "evaluation/ensemble/voting.h"

#include <algorithm>

namespace apex {

Tally Count(std::span<const int8_t> choices) {
  Tally tally;
  for (const int8_t choice : choices) {
    if (choice == kAbsent) continue;
    tally.longs += choice > 0 ? 1 : 0;
    tally.shorts += choice < 0 ? 1 : 0;
    ++tally.voters;
  }
  return tally;
}

int Decide(VotingRule rule, const Ballot& ballot, int held) {
  const auto carries = [&](int votes, int voters) {
    return Carries(votes, voters, rule.threshold);
  };
  if (rule.kind != Kind::kFull) {
    const bool longs = carries(ballot.only_long.longs, ballot.only_long.voters);
    const bool shorts = carries(ballot.only_short.shorts, ballot.only_short.voters);
    return (longs && rule.kind != Kind::kOnlyShort ? 1 : 0) -
           (shorts && rule.kind != Kind::kOnlyLong ? 1 : 0);
  }
  const auto farthest = [&](int direction) {
    int rung = held;
    const auto goes_further = [&](int8_t choice) {
      return choice != kAbsent && (choice - rung) * direction > 0;
    };
    while (carries(static_cast<int>(std::ranges::count_if(ballot.choices, goes_further)),
                   ballot.full.voters)) {
      rung += direction;
    }
    return rung;
  };
  const int up = farthest(1);
  const int down = farthest(-1);
  if (up == held) return down;
  return down == held ? up : held;
}

}  // namespace apex
