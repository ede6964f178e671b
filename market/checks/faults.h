// Flaws that stop a run only if it uses the bars that have them.
#pragma once

#include <vector>

#include "common/settings/settings.h"
#include "market/bars.h"

namespace apex {

// Does what data.jumps says about each jump that has no sign of news. The others become faults.
absl::Status SettleJumps(const Settings& settings, Bars& bars);

class UsedFaults {
 public:
  // Takes the faults of `span`, and of the `history` rows before it. `bars` must outlive this.
  UsedFaults& Add(const Bars& bars, Span span, int history);

  // Names the first fault or, if they are all jumps, every one of them and the setting for them
  // all.
  absl::Status Refusal(const Settings& settings) const;

 private:
  std::vector<const Fault*> faults_;
};

}  // namespace apex
