#include "evaluation/ensemble/network_votes.h"

#include <algorithm>

#include "market/parallel.h"

namespace apex {
namespace {

constexpr int kChunkRows = 64;

// A long and a short voter in the same seat make one full voter, whose choice is their sum. Agents
// that have all three actions take those seats over.
void Seat(Side side, std::span<const int8_t> choices, std::span<int8_t> full) {
  for (size_t seat = 0; seat < full.size(); ++seat) {
    const bool paired = side == Side::kShort && choices[seat] != kAbsent;
    if (!paired) {
      full[seat] = choices[seat];
    } else if (full[seat] != kAbsent) {
      full[seat] = static_cast<int8_t>(full[seat] + choices[seat]);
    }
  }
}

}  // namespace

NetworkVotes::NetworkVotes(const MarketTable& market, const Settings& settings,
                           const Ensemble& ensemble, Span rows)
    : ensemble_(ensemble),
      rules_(settings),
      simulator_(market.prices, rules_),
      observer_(market.features, ensemble.scaling, AccountInputs(settings)),
      sees_profit_(settings.features_open_profit),
      rows_(rows),
      seats_(ensemble.seats) {
  for (const Panel& panel : ensemble.panels) {
    shapes_.push_back(ShapeOf(settings, market.features.Width(), panel.side));
  }
}

NetworkVotes::Networks NetworkVotes::MakeNetworks() const {
  Networks networks;
  for (const Panel& panel : ensemble_.panels) {
    networks.push_back(std::make_unique<QFunction>(shapes_[networks.size()],
                                                   static_cast<int>(panel.voters.size()),
                                                   kChunkRows, QFunction::Inputs::kShared));
    std::ranges::copy(panel.weights, networks.back()->weights().begin());
  }
  return networks;
}

NetworkVotes::Chunk NetworkVotes::Evaluate(const Networks& networks, const Key& key) const {
  const auto [first_row, position, entry] = key;
  const int held = rules_.actions.RungOf(position);
  Chunk chunk{std::vector<int8_t>(kChunkRows * seats_), std::vector<Ballot>(kChunkRows)};
  const int count = std::min(kChunkRows, rows_.end - first_row);
  std::vector<int8_t> choices(seats_);
  for (size_t index = 0; index < networks.size(); ++index) {
    const Panel& panel = ensemble_.panels[index];
    QFunction& q = *networks[index];
    for (int i = 0; i < count; ++i) {
      observer_.Observe(first_row + i, simulator_.View({position, entry}, first_row + i),
                        q.input(0, i));
    }
    q.Evaluate();

    std::ranges::fill(choices, kAbsent);
    for (int i = 0; i < count; ++i) {
      for (int voter = 0; voter < std::ssize(panel.voters); ++voter) {
        choices[panel.voters[voter]] =
            static_cast<int8_t>(rules_.actions.TargetOf(panel.side, q.BestAction(voter, i), held));
      }
      const std::span<int8_t> full = std::span(chunk.choices).subspan(i * seats_, seats_);
      Seat(panel.side, choices, full);
      Ballot& ballot = chunk.ballots[i];
      ballot.choices = full;
      ballot.full = Count(full);
      if (panel.side == Side::kLong) ballot.only_long = Count(choices);
      if (panel.side == Side::kShort) ballot.only_short = Count(choices);
    }
  }
  return chunk;
}

void NetworkVotes::EvaluateAhead() {
  if (sees_profit_) return;
  std::vector<Key> keys;
  const std::vector<int> rungs = rules_.actions.HeldRungs();
  for (int row = rows_.begin; row < rows_.end; row += kChunkRows) {
    for (const int held : rungs) keys.emplace_back(row, rules_.actions.PositionOf(held), 1);
  }
  // Each thread has its own copy of the weights, so it needs enough chunks to pay for that.
  constexpr int kFewestChunks = 32;
  const int threads =
      std::min({static_cast<int>(keys.size()) / kFewestChunks, UsableCores(), kMostThreads});
  if (threads < 2) return;
  std::vector<Chunk> chunks(keys.size());
  ForEachTask(threads, true, [&](int thread) {
    PrepareComputeThread();
    const Networks networks = MakeNetworks();
    for (size_t i = thread; i < keys.size(); i += threads) {
      chunks[i] = Evaluate(networks, keys[i]);
    }
  });
  for (size_t i = 0; i < keys.size(); ++i) chunks_.try_emplace(keys[i], std::move(chunks[i]));
}

Ballot NetworkVotes::Vote(int row, const Stance& stance) {
  const int offset = (row - rows_.begin) % kChunkRows;
  const bool by_trade = sees_profit_ && stance.position != 0;
  const Key key{row - offset, stance.position, by_trade ? stance.entry : 1};
  if (std::exchange(last_key_, key) != key) {
    // If the voters see open profit, each trade needs chunks of its own, so older trades' chunks
    // are dropped.
    constexpr size_t kMostTradeChunks = 2048;
    auto& chunks = by_trade ? trade_chunks_ : chunks_;
    if (trade_chunks_.size() >= kMostTradeChunks) trade_chunks_.clear();
    const auto [place, missing] = chunks.try_emplace(key);
    if (missing) {
      if (networks_.empty()) networks_ = MakeNetworks();
      place->second = Evaluate(networks_, key);
    }
    last_ballots_ = place->second.ballots.data();
  }
  return last_ballots_[offset];
}

}  // namespace apex
