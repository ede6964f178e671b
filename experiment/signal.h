// What a model would do after a file's last bar.
#pragma once

#include <optional>

#include "evaluation/report/summary.h"
#include "market/universe.h"
#include "model/model_file.h"

namespace apex {

// What a swing trader says that they hold.
struct Holding {
  int position = 0;
  std::optional<double> entry_price;
};

struct SignalRequest {
  std::optional<Holding> holding;
  bool closed_early = false;  // The last trading day is whole, although it is short.
};

// One entry for each symbol, with the fields that docs/models.md lists. A symbol whose prices fail
// a check has a null "position" and a "refusal". It is an error if every symbol has.
absl::StatusOr<Json> Signals(const Universe& universe, const Model& model,
                             const SignalRequest& request);

}  // namespace apex
