// Cuts a market's rows into training, validation and test spans, in that order in time.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "market/bars.h"

namespace apex {

struct Walk {
  Span train;
  Span validation;
  Span test;
};

// The walks' test spans join without gap or overlap. Training starts at `first_row` at the
// earliest.
absl::StatusOr<std::vector<Walk>> PlanWalks(const Bars& bars, int first_row,
                                            const Settings& settings);

// The walk that would come after `last` if the test began after the file's last bar. Its test is
// empty.
Walk RefitWalk(const Bars& bars, const Walk& last, const Settings& settings);

// The rows from A to B, both included, given "A:B". A date may be a year or a month, or left out.
// `name` is "training" or "test". Refuses a span with no rows.
absl::StatusOr<Span> FindSpan(const Bars& bars, std::string_view dates, std::string_view name);

}  // namespace apex
