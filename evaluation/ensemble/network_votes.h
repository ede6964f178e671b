// An ensemble's ballots.
//
// A decision depends on the account, which depends on earlier decisions; but one forward pass per
// row would be slow. So rows are evaluated a chunk at a time, as if the account stayed as it is,
// and each chunk is kept for every back-test that comes by in the same state.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "evaluation/ensemble/voting.h"
#include "market/market_table.h"
#include "market/trading/simulator.h"
#include "model/ensemble.h"
#include "model/q_function.h"

namespace apex {

class NetworkVotes : public VoteSource {
 public:
  // Reads no row outside `rows`. `market` and `ensemble` must outlive it.
  NetworkVotes(const MarketTable& market, const Settings& settings, const Ensemble& ensemble,
               Span rows);

  // Evaluates all rows now, on every core, if the account has only a few states. No ballot changes.
  void EvaluateAhead();

  Ballot Vote(int row, const Stance& stance) override;

 private:
  struct Chunk {
    std::vector<int8_t> choices;  // [row][seat]
    std::vector<Ballot> ballots;
  };

  // A chunk's first row, the position and, if the voters see open profit, the entry price.
  using Key = std::tuple<int, double, double>;
  using Networks = std::vector<std::unique_ptr<QFunction>>;  // One for each panel.

  Networks MakeNetworks() const;
  Chunk Evaluate(const Networks& networks, const Key& key) const;

  const Ensemble& ensemble_;
  Rules rules_;
  Simulator simulator_;
  Observer observer_;
  bool sees_profit_;
  Span rows_;
  size_t seats_ = 0;
  std::vector<NetworkShape> shapes_;  // One for each panel.
  Networks networks_;                 // Made when Vote first needs them.
  absl::flat_hash_map<Key, Chunk> chunks_;
  absl::flat_hash_map<Key, Chunk> trade_chunks_;
  Key last_key_{-1, 0, 0};
  const Ballot* last_ballots_ = nullptr;
};

}  // namespace apex
