// Joins the series of one instrument that has several names, such as a future's contracts or a
// stock that was renamed.
#pragma once

#include <vector>

#include "market/bars.h"

namespace apex {

// Joins series that follow each other without overlap, at prices that run on. Each takes the last
// of its names.
void JoinSuccessors(std::vector<Bars>& series);

}  // namespace apex
