// From many voters' choices to one decision (Carta et al., 2021).
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "market/trading/account.h"
#include "model/voting_rule.h"

namespace apex {

// A voter's choice is the rung of its target position, or this where its seat is empty.
inline constexpr int8_t kAbsent = INT8_MAX;

struct Tally {
  int longs = 0;
  int shorts = 0;
  int voters = 0;
};

Tally Count(std::span<const int8_t> choices);

struct Ballot {
  std::span<const int8_t> choices;  // The full ensemble's, by seat. In swing style, the only one's.
  Tally full;
  Tally only_long;
  Tally only_short;
};

// Where ballots come from: networks, or a file.
class VoteSource {
 public:
  virtual ~VoteSource() = default;

  // On the decision at `row`'s close, with every voter shown `stance`. The ballot's choices
  // last until the next call.
  virtual Ballot Vote(int row, const Stance& stance) = 0;
};

// A simple majority, then the paper's.
inline constexpr std::array kThresholds = {0.5, 0.6, 0.7, 0.8, 0.9, 1.0};

// The rung to hold, given the one that is `held`. A vote for a rung is also a vote for those on the
// way to it, and the position goes as far as a vote carries. It stays if one carries each way.
int Decide(VotingRule rule, const Ballot& ballot, int held);

}  // namespace apex
