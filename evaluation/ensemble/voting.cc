#include "evaluation/ensemble/voting.h"

namespace apex {

Tally Count(std::span<const int8_t> choices) {
  Tally tally;
  for (const int8_t choice : choices) {
    tally.longs += choice == 1 ? 1 : 0;
    tally.shorts += choice == -1 ? 1 : 0;
    tally.voters += choice == kAbsent ? 0 : 1;
  }
  return tally;
}

int Decide(VotingRule rule, const Ballot& ballot, int position) {
  const auto carries = [&](int votes, int voters) {
    return Carries(votes, voters, rule.threshold) ? 1 : 0;
  };
  const Tally& full = ballot.full;
  if (position != 0) {
    const int holders = position > 0 ? full.longs : full.shorts;
    return carries(full.voters - holders, full.voters) == 1 ? 0 : position;
  }
  if (rule.kind == Kind::kFull)
    return carries(full.longs, full.voters) - carries(full.shorts, full.voters);
  const int go_long = carries(ballot.only_long.longs, ballot.only_long.voters);
  const int go_short = carries(ballot.only_short.shorts, ballot.only_short.voters);
  return (rule.kind == Kind::kOnlyShort ? 0 : go_long) -
         (rule.kind == Kind::kOnlyLong ? 0 : go_short);
}

}  // namespace apex
