// Shows how much has been learned, on standard error: as a bar on a terminal, and otherwise as a
// line for every tenth. Not thread-safe.
#pragma once

#include <cstdint>
#include <memory>

#include "absl/time/time.h"
#include "common/rpc/metrics.h"

namespace indicators {
class ProgressBar;
}

namespace apex {

class Progress {
 public:
  // `goal` is updates x batch size, summed over the agents that will be trained.
  explicit Progress(int64_t goal);
  ~Progress();

  // Only `fresh` samples count towards the speed. The others were learned before a restart or, if
  // the number is negative, were lost in one.
  void Add(int64_t samples, bool fresh);

 private:
  const int64_t goal_;
  const absl::Time start_;
  int64_t samples_ = 0;
  int64_t fresh_ = 0;
  int shown_ = 0;  // Per cent.
  Gauge& ratio_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace apex
