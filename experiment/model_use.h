// Sets a stored model to work on a price file.
#pragma once

#include "market/universe.h"
#include "model/model_file.h"

namespace apex {

// `given` are the model's settings with the user's changes, and become the universe's. Refuses
// changes that the networks depend on, bars of another frequency, and too short a history.
absl::StatusOr<Universe> UniverseForModel(const Paths& prices, const Settings& given,
                                          const Model& model);

// The same for series that have been read from `prices`.
absl::StatusOr<Universe> UniverseForModel(std::vector<Bars> series, const Paths& prices,
                                          const Settings& given, const Model& model);

// What times are floored to, to be compared with the model's. A day is the same day at whatever
// hour a vendor stamps it.
Time StampUnit(const Model& model);

// The last row that is no later than what the model was trained or chosen on, or -1.
int LastSeenRow(const Bars& bars, const Model& model);

}  // namespace apex
