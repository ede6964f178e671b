// Sets a stored model to work on a price file.
#pragma once

#include <optional>

#include "evaluation/summary.h"
#include "evaluation/voting.h"
#include "market/universe.h"
#include "model/model_file.h"

namespace apex {

// Takes `settings`, which are the model's with the user's changes, as the model's own. Refuses
// changes that the networks depend on, bars of another frequency, and too short a history.
absl::StatusOr<Universe> UniverseForModel(const Paths& prices, const Settings& settings,
                                          Model& model);

// What a swing trader says that they hold.
struct Holding {
  int position = 0;
  std::optional<double> entry_price;
};

// The decision after the market's last bar, which must have the features' history.
// docs/models.md lists the fields.
absl::StatusOr<Json> Signal(const Market& market, const Model& model,
                            std::optional<Holding> holding);

std::string SignalText(const Json& signal);

}  // namespace apex
