// Spreads work on many rows over the cores. No result may depend on their number.
#pragma once

#include <algorithm>
#include <vector>

#include "common/tasks.h"
#include "market/bars.h"

namespace apex {

// Fewer rows than this are not worth a thread.
inline constexpr int kRowsPerTask = 1 << 16;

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
