// Spreads work on many rows over the cores. No result may depend on their number.
#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "common/machine.h"
#include "market/bars.h"

namespace apex {

inline constexpr int kMostThreads = 8;

// Fewer rows than this are not worth a thread.
inline constexpr int kRowsPerTask = 1 << 16;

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

// What `task` gives for each of the spans that make up `rows`, in their order.
auto MapSpans(int rows, auto task) {
  const int count = rows / kRowsPerTask + 1;
  std::vector<decltype(task(Span{}))> results(count);
  ForEachTask(count, count > 1, [&](int i) {
    results[i] = task(Span{i * kRowsPerTask, std::min(rows, (i + 1) * kRowsPerTask)});
  });
  return results;
}

}  // namespace apex
