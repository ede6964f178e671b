// What a model would do after a file's last bar.
#pragma once

#include <optional>

#include "evaluation/report/summary.h"
#include "market/universe.h"
#include "model/model_file.h"

namespace apex {

// What a swing trader says that they hold.
struct StatedHolding {
  double position = 0;
  std::optional<double> entry_price;
};

struct SignalRequest {
  // One for each market. Without them, the model's own trades are replayed.
  std::vector<StatedHolding> holdings;
  bool closed_early = false;  // The last trading day is whole, although it is short.
};

// Whether a market's prices have stopped, so that it can no longer be traded.
bool HasEnded(const Universe& universe, const Market& market);

// One entry for each symbol, with the fields that docs/models.md lists. A symbol whose prices fail
// a check has a null "position" and a "refusal". It is an error if every symbol has.
absl::StatusOr<Json> Signals(const Universe& universe, const Model& model,
                             const SignalRequest& request);

}  // namespace apex
