// Whether two series move together more closely than a limit allows, in the whole or in a part.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "market/bars.h"

namespace apex {

// Each value's place in the series' distribution, from -1 to 1. Ties share theirs, and NaN has 0.
// Places are read off a sample, so that the time is linear.
std::vector<float> Ranks(const std::vector<double>& values);

struct Agreement {
  Span span;
  double correlation;
};

// The longest stretch over which the correlation of two series of ranks is beyond `limit`, by more
// than chance explains. `overlap` neighbours in `y` share their evidence, as sums over that many
// bars do.
std::optional<Agreement> FindAgreement(std::span<const float> x, std::span<const float> y,
                                       double limit, double overlap);

}  // namespace apex
