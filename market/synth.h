// Made-up markets whose best policy is known. docs/learning.md defines each pattern.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/settings/choices.h"
#include "market/bars.h"

namespace apex {

enum class Pattern : uint8_t { kLinear, kNonLinear, kSlow, kLag, kNone };
constexpr auto NamesOf(Pattern) { return Names("linear", "nonlinear", "slow", "lag", "none"); }

enum class Noise : uint8_t { kNormal, kFatTailed, kClustered, kSkewed };
constexpr auto NamesOf(Noise) { return Names("normal", "fat_tailed", "clustered", "skewed"); }

struct SynthOptions {
  Pattern pattern = Pattern::kLinear;
  Noise noise = Noise::kNormal;
  int bars = 10'000;
  int64_t seed = 1;
  double volatility = 0.01;
  double drift = 0;      // Added to every log return.
  double overnight = 0;  // The share of the noise's variance that falls between close and open.
  Time interval = kDay;
};

struct SynthMarket {
  Bars bars;              // On every day of the week, from 2000-01-01.
  std::vector<int> best;  // 1 where the next bar's expected log return is positive, else 0.
};

SynthMarket Synthesize(const SynthOptions& options);

// The Yahoo layout, with `best` as a last column.
std::string ToCsv(const SynthMarket& market);

}  // namespace apex
