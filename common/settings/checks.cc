#include <array>
#include <set>
#include <utility>

#include "common/settings/settings.h"

namespace apex {

absl::Status CheckSettings(const Settings& s) {
  const bool swing = s.market_style == Style::kSwing;
  const Settings defaults;
  const bool walk_days_set = s.walk_train_days != defaults.walk_train_days ||
                             s.walk_validation_days != defaults.walk_validation_days ||
                             s.walk_test_days != defaults.walk_test_days;
  const std::set<double> positions(s.market_positions.begin(), s.market_positions.end());
  constexpr size_t kMostPositions = 21;
  const auto faults = std::to_array<std::pair<bool, const char*>>({
      {swing && s.market_stop_loss > 0, "market.stop_loss needs market.style = \"intraday\""},
      {swing && s.ensemble_kind, "ensemble.kind needs market.style = \"intraday\""},
      {swing && s.ensemble_full != defaults.ensemble_full,
       "ensemble.full needs market.style = \"intraday\""},
      {!swing && s.features_open_profit, "features.open_profit needs market.style = \"swing\""},
      {!swing && s.market_fill.value_or(Fill::kNextOpen) != Fill::kNextOpen,
       "market.fill needs market.style = \"swing\"; intraday trades enter at the open"},
      {s.market_point_value == 0 && (s.market_fee > 0 || s.market_slippage > 0),
       "market.fee and market.slippage are per contract, and need market.point_value"},
      {positions.size() < 2 || positions.size() > kMostPositions ||
           positions.size() != s.market_positions.size(),
       "market.positions must list from 2 to 21 different positions, such as [-1, 0, 1]"},
      {!swing && positions != std::set<double>{0, 1},
       "market.positions needs market.style = \"swing\"; an intraday agent may always go long or "
       "short, and ensemble.kind keeps it to one side"},
      {!swing && (s.market_borrow_rate > 0 || !s.market_funding_column.empty()),
       "market.borrow_rate and market.funding_column need market.style = \"swing\""},
      {s.market_spread_column.empty() && s.market_spread_unit != 1,
       "market.spread_unit needs market.spread_column"},
      {s.market_point_value > 0 && (s.sizing_volatility > 0 || s.sizing_rebalance > 0),
       "with market.point_value a position is a number of contracts, so it cannot be sized or "
       "rebalanced; leave the point value out to trade shares of the account"},
      {s.sizing_volatility == 0 && s.sizing_window != defaults.sizing_window,
       "sizing.window needs sizing.volatility"},
      {s.walk_mode == WalkMode::kSingle && walk_days_set,
       "the walk's lengths in days need walk.mode = \"rolling\" or \"expanding\""},
      {s.network_hidden.empty() || s.network_hidden.size() > 16,
       "network.hidden must list from 1 to 16 layers"},
      {s.features_volatility_window == 1, "features.volatility_window must be 0, or at least 2"},
      {swing && s.train_n_step > s.actor_steps,
       "train.n_step cannot exceed actor.steps, the length of a lane; raise actor.steps"},
      {s.replay_capacity < s.replay_warm_up, "replay.warm_up cannot exceed replay.capacity"},
  });
  for (const auto& [present, message] : faults) {
    if (present) return BadInput(message);
  }
  if (const auto cause = WhyOnlyPlain(s); cause && UsesRecipes(s)) {
    return BadInput(*cause, " needs train.method = \"plain\"");
  }
  return absl::OkStatus();
}

}  // namespace apex
