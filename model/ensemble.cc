#include "model/ensemble.h"

#include <algorithm>

#include "model/holding_network.h"

namespace apex {

std::string DescribeVoters(const Ensemble& ensemble) {
  std::string words;
  for (const Panel& panel : ensemble.panels) {
    constexpr auto kSides = Names(" ", " long ", " short ", " three-action ", " ");
    absl::StrAppend(&words, words.empty() ? "" : "and ", panel.voters.size(),
                    kSides[static_cast<size_t>(panel.side)]);
  }
  return words + (words == "1 " ? "voter" : "voters");
}

NetworkShape ShapeOf(const Settings& settings, int market_inputs, Side side) {
  const ActionSpace actions(settings);
  if (UsesRecipes(settings))
    return HoldingNetwork(market_inputs, settings.network_hidden, actions, side).PublishedShape();
  return {market_inputs + AccountInputs(settings), settings.network_hidden,
          actions.ActionCount(side), settings.network_twin ? 2 : 1};
}

int Epochs(const Settings& settings) { return std::min(settings.train_epochs, Updates(settings)); }

int SnapshotsPerSeed(const Settings& settings) {
  return settings.ensemble_snapshots == Snapshots::kAll ? Epochs(settings) : 1;
}

}  // namespace apex
