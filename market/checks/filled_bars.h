// Finds bars that a script made up for the times when the market was shut. An agent learns that
// Saturday repeats Friday, and would buy at Friday's open once it has seen Friday's close.
#pragma once

#include <optional>
#include <vector>

#include "market/bars.h"

namespace apex {

// In ascending order, the bars that were copied from a neighbour, forwards or backwards. There are
// none unless bars with a range repeat far more often than they would by chance, at set times.
std::vector<int> FindCopiedBars(const Bars& bars);

// A Saturday's bar, if most weekend bars lie on the line between their neighbours, unlike others.
std::optional<int> FindInterpolatedBar(const Bars& bars);

}  // namespace apex
