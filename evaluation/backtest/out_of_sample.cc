#include "evaluation/backtest/out_of_sample.h"

#include "evaluation/ensemble/rule_choice.h"
#include "evaluation/ensemble/votes_file.h"

namespace apex {

OutOfSample::OutOfSample(const Market& market, const Settings& settings, Span test, int seeds)
    : bars_(market.bars), rules_(settings), test_(test), strategy_({market.prices, rules_}, test) {
  for (const VotingRule rule : ReportedRules(settings)) by_rule_.emplace_back(rule, strategy_);
  by_seed_.assign(seeds, strategy_);
}

void OutOfSample::RecordVotes(int row, const Ballot& ballot) {
  if (rules_.actions.carries_positions()) {
    if (votes_csv_.empty()) votes_csv_ = "time,long_votes,voters\n";
    absl::StrAppend(&votes_csv_, bars_.Label(row), ",", ballot.full.longs, ",", ballot.full.voters,
                    "\n");
  } else if (row + 1 < test_.end) {
    if (votes_csv_.empty()) votes_csv_ = VotesHeader(ballot.choices.size());
    AppendVotesRow(bars_.time[row + 1], ballot.choices, votes_csv_);
  }
}

void OutOfSample::Advance(int end, VoteSource& votes, VotingRule rule) {
  strategy_.Advance(end, [&](int row, const Account& account) {
    const Ballot ballot = votes.Vote(row, account);
    RecordVotes(row, ballot);
    return Decide(rule, ballot, account.position());
  });
  for (auto& [fixed, backtest] : by_rule_) {
    backtest.Advance(end, [&](int row, const Account& account) {
      return Decide(fixed, votes.Vote(row, account), account.position());
    });
  }
  for (size_t seed = 0; seed < by_seed_.size(); ++seed) {
    by_seed_[seed].Advance(end, [&](int row, const Account& account) {
      Ballot own = votes.Vote(row, account);
      const size_t seats = own.choices.size() / by_seed_.size();
      own.full = Count(own.choices.subspan(seed * seats, seats));
      return own.full.voters == 0 ? 0 : Decide({}, own, account.position());
    });
  }
}

std::optional<Time> OutOfSample::LongSince() const {
  const std::vector<int8_t>& targets = strategy_.track().target;
  size_t first = targets.size();
  while (first > 0 && targets[first - 1] == 1) --first;
  if (!rules_.actions.carries_positions() || first == targets.size()) return std::nullopt;
  return bars_.time[test_.begin + first];
}

TestRecord OutOfSample::Finish() && {
  TestRecord record{std::move(strategy_).track(), {}, {}, std::move(votes_csv_)};
  for (auto& [rule, backtest] : by_rule_)
    record.rules.emplace_back(rule, std::move(backtest).track());
  for (Backtest& backtest : by_seed_) record.seeds.push_back(std::move(backtest).track());
  return record;
}

}  // namespace apex
