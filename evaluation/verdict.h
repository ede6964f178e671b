// Says whether a test result means anything. docs/verdict.md has the method and its measured rates.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "evaluation/measures.h"
#include "evaluation/timing.h"

namespace apex {

enum class Finding : uint8_t { kEdge, kNoEdge, kInconclusive };
constexpr auto NamesOf(Finding) { return Names("edge", "no_edge", "inconclusive"); }

struct Circumstances {
  int looks = 1;             // At this test span, this one included.
  std::string overlap;       // Where the model has seen the test span, in words; otherwise empty.
  bool stale_opens = false;  // Orders filled at opens that the agent could foresee.
  bool suspicious = false;   // Something in the prices is.
};

struct Verdict {
  Finding finding = Finding::kInconclusive;
  std::string reason;  // One sentence.
  bool constant = false;

  // Yearly, over holding the same average exposure. NaN where the test is too short to judge.
  double gain = NAN;
  Interval interval = {NAN, NAN};
  double worthwhile_gain = NAN;

  double p_value = NAN;
  double level = NAN;                // One-sided: 2.5% over the number of looks.
  std::vector<Track> random_timing;  // A middling draw, through the simulator, for each symbol.
};

// What one symbol's account did.
struct Evidence {
  const Track& track;
  const Prices& prices;
  std::span<const int> dates;  // See Sleeve. One symbol alone needs none.
};

// Of the equal-weight portfolio.
Verdict Judge(const std::vector<Evidence>& symbols, const Settings& settings,
              const Yardstick& yardstick, const Circumstances& circumstances);

}  // namespace apex
