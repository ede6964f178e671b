// The test: each walk's voters trade its test span, and the spans join into one record.
#pragma once

#include <string>
#include <vector>

#include "evaluation/backtest/backtest.h"
#include "evaluation/ensemble/voting.h"
#include "market/market.h"

namespace apex {

struct TestRecord {
  Track strategy;                                   // Under each walk's own rule.
  std::vector<std::pair<VotingRule, Track>> rules;  // Under each reported rule throughout.
  std::vector<Track> seeds;                         // Each seed's voters by themselves.
  std::string votes_csv;
};

class OutOfSample {
 public:
  // `seeds` share the seats equally, and may be 0. `market` must outlive it.
  OutOfSample(const Market& market, const Settings& settings, Span test, int seeds);
  OutOfSample(const OutOfSample&) = delete;
  OutOfSample& operator=(const OutOfSample&) = delete;

  // Trades on to just before row `end`.
  void Advance(int end, VoteSource& votes, VotingRule rule);

  // If the strategy is a swing that is long or about to be, the bar at which it decided to buy.
  std::optional<Time> LongSince() const;

  TestRecord Finish() &&;

 private:
  void RecordVotes(int row, const Ballot& ballot);

  const Bars& bars_;
  Rules rules_;
  Span test_;
  Backtest strategy_;
  std::vector<std::pair<VotingRule, Backtest>> by_rule_;
  std::vector<Backtest> by_seed_;
  std::string votes_csv_;
};

}  // namespace apex
