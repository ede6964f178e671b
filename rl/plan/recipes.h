// The recipes that compete in a population. They differ in how much of the past an agent sees, and
// in how much evidence it needs for a pattern that is not linear.
#pragma once

#include <array>
#include <limits>

namespace apex {

struct Recipe {
  static constexpr int kWholeWindow = std::numeric_limits<int>::max();

  int memory;      // The agent sees only inputs that reach back at most this many bars.
  double penalty;  // On the tower's weights, relative to that on the linear path's.
};

// Any twelve seeds in a row have all twelve recipes. The largest penalty leaves only the linear
// path, which is the one way to learn among hundreds of inputs.
constexpr Recipe RecipeOf(int seed) {
  constexpr std::array kMemories = {Recipe::kWholeWindow, 3, 8};
  constexpr std::array kPenalties = {0.6, 0.25, 5.0, 0.1};
  return {kMemories[seed % kMemories.size()], kPenalties[seed % kPenalties.size()]};
}

}  // namespace apex
