// The series that the report draws, thinned so that the page's size does not grow with the test.
#pragma once

#include <string>
#include <vector>

#include "evaluation/measures.h"
#include "evaluation/summary.h"

namespace apex {

struct NamedTrack {
  std::string name;
  Track track;
};

// The strategy comes first, then buy-and-hold.
Json ChartData(const Bars& bars, const std::vector<NamedTrack>& tracks, const Yardstick& yardstick);

}  // namespace apex
