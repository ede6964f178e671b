// Says whether a test result means anything. docs/verdict.md has the method and its measured rates.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "evaluation/backtest/measures.h"
#include "evaluation/statistics/significance.h"
#include "market/market.h"

namespace apex {

enum class Finding : uint8_t { kEdge, kNoEdge, kInconclusive };
constexpr auto NamesOf(Finding) { return Names("edge", "no_edge", "inconclusive"); }

struct Circumstances {
  int trial = 1;             // This test's place among the trials at its span.
  int peers = 1;             // The verdicts that share this trial: one for each symbol of a basket.
  std::string overlap = {};  // Where the model has seen the test span, in words; otherwise empty.
  std::string doubt = {};    // Why an edge would be no evidence, in words; otherwise empty.
};

// The chance of a false edge that the k-th trial may take. These add up to 5% over any number.
constexpr double LevelOfTrial(double k) { return 0.05 / (k * (k + 1)); }

struct Verdict {
  Finding finding = Finding::kInconclusive;
  std::string reason;  // In one or two sentences.
  bool constant = false;

  // Yearly and after costs; see TimingGains. NaN where the test is too short to judge.
  double gain = NAN;
  Interval interval = {NAN, NAN};
  double worthwhile_gain = NAN;

  double p_value = NAN;
  double level = NAN;  // One-sided.
  Strings left_out;    // Symbols that the figures leave out, because their prices are suspect.
};

// What one symbol's account did.
struct Evidence {
  const Track& track;
  const Market& market;
  std::span<const int> dates;  // See Sleeve. One symbol alone needs none.
  int first_used_row = 0;      // By training, or else by the test.
};

// Of the equal-weight portfolio.
Verdict Judge(const std::vector<Evidence>& symbols, const Settings& settings,
              const Yardstick& yardstick, const Circumstances& circumstances);

}  // namespace apex
