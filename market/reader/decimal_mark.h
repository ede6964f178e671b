// Whether a file writes decimal points or decimal commas.
#pragma once

#include "market/reader/layout/layout.h"
#include "market/reader/time_column.h"

namespace apex {

// The first price that parses under only one mark decides. If there is none, a price such as 995
// beside 1.005 decides, and after that the other columns do.
absl::StatusOr<Decimal> SettleDecimal(const Sheet& sheet, const Layout& layout,
                                      const TimeColumn& times);

}  // namespace apex
