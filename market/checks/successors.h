// One instrument may go by many names: a future's contracts, or a stock before and after a
// renaming.
#pragma once

#include <vector>

#include "market/bars.h"

namespace apex {

// Joins series that follow each other without overlap, at prices that run on. Each takes the last
// of its names.
void JoinSuccessors(std::vector<Bars>& series);

}  // namespace apex
