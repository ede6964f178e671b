// Counts the processes that took the place of lost ones. Thread-safe.
#pragma once

#include <atomic>
#include <string>

#include "common/rpc/metrics.h"

namespace apex {

class Restarts {
 public:
  Restarts() {
    for (const char* role : {"learner", "replay", "actor"}) Series(role);
  }

  void Note(const std::string& role) {
    Series(role).Increment();
    ++unreported_;
  }

  // The number of restarts since the last call.
  int Take() { return unreported_.exchange(0); }

 private:
  static Counter& Series(const std::string& role) {
    return CounterNamed("apex_restarts_total", "Processes that replaced a lost one.",
                        {{"role", role}});
  }

  std::atomic<int> unreported_ = 0;
};

}  // namespace apex
