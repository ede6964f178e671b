// Tells real opens from those that a vendor made up. Trading at an open that only repeats the last
// close is trading at the price that the agent has just seen: a leak.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "market/bars.h"

namespace apex {

enum class Open : uint8_t {
  kReal,
  kMissing,
  kRepeated,  // The last close, although the market was shut in between; or a bar of one price.
};

// Each verdict rests on that bar, those before it, and the first dozen time stamps.
std::vector<Open> JudgeOpens(const Bars& bars, Time interval);

// The first stretch of `span`, 100 rows long or all of it, in which most opens are not real. A
// real open equals the last close now and then, by chance.
std::optional<Span> FindUnrealOpens(const std::vector<Open>& opens, Span span);

}  // namespace apex
