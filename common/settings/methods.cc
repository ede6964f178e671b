#include "common/settings/settings.h"

namespace apex {

Settings PlainDefaults() {
  Settings settings;
  settings.train_method = Method::kPlain;
  settings.network_hidden = {64, 64};
  settings.train_updates = 5000;
  settings.train_epochs = 20;
  settings.train_batch_size = 64;
  settings.train_samples_per_insert = 8;
  settings.train_learning_rate = 2e-3;
  settings.train_weight_decay = 0.5;
  settings.train_l1 = 0.006;
  settings.train_final_l1_share = 0.15;
  settings.train_round_updates = 32;
  settings.ensemble_seeds = 8;
  settings.ensemble_snapshots = Snapshots::kBest;
  return settings;
}

std::optional<std::string_view> WhyOnlyPlain(const Settings& settings) {
  if (settings.features_open_profit) return "features.open_profit";
  if (settings.network_twin) return "network.twin";
  if (settings.ensemble_snapshots != Snapshots::kLast)
    return "an ensemble.snapshots other than last";
  if (settings.train_device != "cpu") return "a train.device other than cpu";
  return std::nullopt;
}

}  // namespace apex
