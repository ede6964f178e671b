// Training that goes on from a finished run: the walks that come after its own, on longer prices.
// They get the models that one run over all of the prices would have given them.
#pragma once

#include <string>
#include <vector>

#include "evaluation/report/summary.h"
#include "market/universe.h"
#include "market/walks.h"

namespace apex {

struct Continuation {
  Span walks;    // To train, as the whole run would number them.
  Json choices;  // The "choices" of the summary of the walks before them. It may be empty.
};

Json ToJson(const Continuation& continuation);
absl::StatusOr<Continuation> ReadContinuation(const std::filesystem::path& path);

// The file, in a continuation's folder, of the walk with this number from 0.
std::string ModelFileOf(int walk);

// The calendar, and in intraday style also the day that is expected next. An intraday walk has to
// be trained by the evening before its first day.
Bars CalendarAhead(const Universe& universe);

}  // namespace apex
