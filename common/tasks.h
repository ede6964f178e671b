// Spreads independent tasks over the cores. No result may depend on their number.
#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "common/machine.h"

namespace apex {

inline constexpr int kMostThreads = 8;

// One thread cannot feed a GPU with a group of this many agents, so they are served side by side.
inline constexpr int kLargeGroup = 16;

// Calls task(0) to task(count - 1), side by side if `worthwhile`.
void ForEachTask(int count, bool worthwhile, auto task) {
  const int cores = worthwhile ? UsableCores() : 1;
  std::atomic<int> next = 0;
  const auto work = [&] {
    for (int i = next++; i < count; i = next++) task(i);
  };
  std::vector<std::jthread> helpers;
  for (int i = 1; i < std::min({count, cores, kMostThreads}); ++i) helpers.emplace_back(work);
  work();
}

}  // namespace apex
