// From many voters' choices to one decision (Carta et al., 2021).
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "market/trading/account.h"
#include "model/voting_rule.h"

namespace apex {

// A voter's choice is its target position, or this where its seat is empty.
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

  // On the decision at `row`'s close, with every voter shown `account`. The ballot's choices
  // last until the next call.
  virtual Ballot Vote(int row, const Account& account) = 0;
};

// A simple majority, then the paper's.
inline constexpr std::array kThresholds = {0.5, 0.6, 0.7, 0.8, 0.9, 1.0};

// An open position is kept unless the vote to leave it carries. A flat account stays flat unless
// exactly one side carries.
int Decide(VotingRule rule, const Ballot& ballot, int position);

}  // namespace apex
