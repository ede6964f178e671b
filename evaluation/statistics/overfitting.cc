#include "evaluation/statistics/overfitting.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace apex {

double OverfittingProbability(const std::vector<std::vector<float>>& gains) {
  constexpr unsigned kBlocks = 16;
  if (gains.size() < 2 || gains.front().size() < kBlocks) return NAN;
  std::vector<std::array<double, kBlocks>> blocks(gains.size());
  for (size_t i = 0; i < gains.size(); ++i) {
    for (size_t date = 0; date < gains[i].size(); ++date)
      blocks[i][date * kBlocks / gains[i].size()] += gains[i][date];
  }

  double overfit = 0;
  int ways = 0;
  std::vector<std::array<double, 2>> halves(gains.size());  // Left out, and taken.
  for (unsigned taken = 0; taken < 1U << kBlocks; ++taken) {
    if (std::popcount(taken) != kBlocks / 2) continue;
    for (size_t i = 0; i < gains.size(); ++i) {
      halves[i] = {};
      for (unsigned block = 0; block < kBlocks; ++block)
        halves[i][taken >> block & 1] += blocks[i][block];
    }
    const double best =
        (*std::ranges::max_element(halves, {}, [](auto& each) { return each[1]; }))[0];
    int lead = 0;  // The tries that it beats, less those that beat it.
    for (const auto& each : halves) lead += (best > each[0] ? 1 : 0) - (best < each[0] ? 1 : 0);
    overfit += lead == 0 ? 0.5 : static_cast<double>(lead < 0);
    ++ways;
  }
  return overfit / ways;
}

}  // namespace apex
