// Finds series whose prices, as a whole, are not ones that anybody could have traded at. An agent
// profits from each kind, so no test on such prices is evidence.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "market/bars.h"

namespace apex {

struct SeriesPart {
  const Bars* bars;
  Span rows;
};

// What is wrong, as in "moves that repeat the last, ...", or nothing. The parts are judged
// together, so many short series show a fault that none of them shows alone.
std::string WhyUntradable(std::span<const SeriesPart> parts);

inline std::string WhyUntradable(const Bars& bars, Span rows) {
  const SeriesPart part{&bars, rows};
  return WhyUntradable({&part, 1});
}

// Whether the opens of `span` take back much of the bar before, as they do when they are older than
// its close or on another scale. The agent has then seen where its own entry leads.
bool OpensAreStale(const Bars& bars, Span span);

inline constexpr std::string_view kStaleOpens =
    "opens that take back the move of the bar before, as in Heikin-Ashi bars, shifted columns, raw "
    "opens beside adjusted closes, or a bounce between bid and ask";

}  // namespace apex
