// Says whether a test result means anything. docs/verdict.md has the method and its measured rates.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "evaluation/backtest/measures.h"
#include "evaluation/statistics/significance.h"
#include "evaluation/statistics/timing.h"
#include "market/market.h"

namespace apex {

enum class Finding : uint8_t { kEdge, kNoEdge, kInconclusive };
constexpr auto NamesOf(Finding) { return Names("edge", "no_edge", "inconclusive"); }

struct Circumstances {
  int trial = 1;             // This test's place among the trials at its span.
  int peers = 1;             // The verdicts that share this trial: one for each symbol of a basket.
  std::string overlap = {};  // Where the model has seen the test span, in words; otherwise empty.
  std::string doubt = {};    // Why an edge would be no evidence, in words; otherwise empty.
  Pooling pooling = Pooling::kSeparate;
};

// The chance of a false edge that the k-th trial may take. These add up to 5% over any number.
constexpr double LevelOfTrial(double k) { return 0.05 / (k * (k + 1)); }

struct Verdict {
  Finding finding = Finding::kInconclusive;
  std::string reason;  // In one or two sentences.
  bool constant = false;

  // Yearly and after costs; see TimingGains. NaN where the test is too short to judge.
  double gain = NAN;
  double picking_gain = NAN;  // The part of it that is picking; only for a user's weights.
  Interval interval = {NAN, NAN};
  double worthwhile_gain = NAN;

  double p_value = NAN;
  double level = NAN;  // One-sided.
  Strings left_out;    // Symbols that the figures leave out, because their prices are suspect.
};

// What one symbol's account did. The track and the market must outlive it.
struct Evidence {
  // `dates` are the sleeve's; one symbol alone needs none. `first_used_row` is the first of the
  // training, or else of the test.
  Evidence(const Track& track, const Market& market, const Rules& rules,
           std::span<const int> dates = {}, int first_used_row = 0);

  const Track* track;
  const Market* market;
  Decisions decisions;
  std::span<const int> dates;  // Of the bar after each decision.
  Span examined;  // The rows that the run used, and more where those are too few to show a fault.
  std::string fault;  // Why those rows cannot be traded, if they cannot.
};

// One for each sleeve. `first_used_date` is the first of the training, or else of the test.
std::vector<Evidence> EvidenceOf(const Portfolio& portfolio, const Book& book, int first_used_date);

// Of the symbols together.
Verdict Judge(std::span<const Evidence> symbols, const Settings& settings,
              const Yardstick& yardstick, const Circumstances& circumstances);

}  // namespace apex
