#include "evaluation/network_votes.h"

#include <algorithm>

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
    panels_.push_back(std::make_unique<QFunction>(
        ShapeOf(settings, market.features.Width(), panel.side),
        static_cast<int>(panel.voters.size()), kChunkRows, QFunction::Inputs::kShared));
    std::ranges::copy(panel.weights, panels_.back()->weights().begin());
  }
}

NetworkVotes::Chunk NetworkVotes::Evaluate(int first_row, const Account& account) {
  Chunk chunk{std::vector<int8_t>(kChunkRows * seats_), std::vector<Ballot>(kChunkRows)};
  const int count = std::min(kChunkRows, rows_.end - first_row);
  std::vector<int8_t> choices(seats_);
  for (size_t index = 0; index < panels_.size(); ++index) {
    const Panel& panel = ensemble_.panels[index];
    QFunction& q = *panels_[index];
    for (int i = 0; i < count; ++i) {
      observer_.Observe(first_row + i, simulator_.View(account, first_row + i), q.input(0, i));
    }
    q.Evaluate();

    std::ranges::fill(choices, kAbsent);
    for (int i = 0; i < count; ++i) {
      for (int voter = 0; voter < std::ssize(panel.voters); ++voter) {
        choices[panel.voters[voter]] =
            static_cast<int8_t>(TargetOf(panel.side, q.BestAction(voter, i), account.position()));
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

Ballot NetworkVotes::Vote(int row, const Account& account) {
  const int offset = (row - rows_.begin) % kChunkRows;
  const int state = account.position() * (sees_profit_ ? 1 + account.entry_row() : 1);
  const auto [place, missing] = chunks_.try_emplace({row - offset, state});
  if (missing) place->second = Evaluate(row - offset, account);
  return place->second.ballots[offset];
}

}  // namespace apex
