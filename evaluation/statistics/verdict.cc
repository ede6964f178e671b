#include "evaluation/statistics/verdict.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "absl/strings/str_format.h"
#include "common/text.h"
#include "evaluation/statistics/statistics.h"
#include "evaluation/statistics/stress.h"
#include "market/checks/suspicions.h"
#include "market/checks/untradable.h"

namespace apex {
namespace {

constexpr size_t kFewestDecisions = 60;  // With fewer, the interval is too narrow.

struct Symbol {
  const Evidence* evidence;
  Decisions decisions;

  const Bars& bars() const { return evidence->market.bars; }
  Span tested() const { return evidence->track.span; }

  // The rows that the run used, and more history where that is too little to show a fault.
  Span examined() const {
    constexpr int kEnoughRows = 1000;
    return {std::clamp(tested().end - kEnoughRows, 0, evidence->first_used_row), tested().end};
  }
};
using Basket = std::vector<Symbol>;

// In words, if nearly all decisions kept to one position in each symbol; otherwise empty.
std::string_view ConstantStance(const Basket& basket) {
  constexpr double kConstantShare = 0.98;
  std::array<double, 3> totals{};  // Short, out and long.
  double usual = 0;
  for (const Symbol& symbol : basket) {
    std::array<double, 3> counts{};
    for (const int8_t position : symbol.decisions.position) {
      ++counts[position + 1];
      ++totals[position + 1];
    }
    usual += std::ranges::max(counts);
  }
  const double enough = kConstantShare * (totals[0] + totals[1] + totals[2]);
  if (usual == 0 || usual < enough) return "";
  const auto most = std::ranges::max_element(totals);
  return *most < enough ? "in one position in each symbol"
                        : Names("short", "out of the market", "long")[most - totals.begin()];
}

// The mean over the symbols of a value for each decision, on the date of the bar after it.
std::vector<double> ByDate(const Basket& basket, auto values_of) {
  if (basket.size() == 1) return values_of(basket.front().decisions);
  std::vector<std::optional<double>> sums;
  for (const Symbol& symbol : basket) {
    const std::span<const int> dates = symbol.evidence->dates;
    sums.resize(std::max<size_t>(sums.size(), dates.back() + 1));
    int row = symbol.decisions.first_row + 1 - symbol.tested().begin;
    for (const double value : values_of(symbol.decisions)) {
      std::optional<double>& sum = sums[dates[row++]];
      sum = sum.value_or(0) + value;
    }
  }
  std::vector<double> means;
  for (const std::optional<double> sum : sums) {
    if (sum) means.push_back(*sum / static_cast<double>(basket.size()));
  }
  return means;
}

// Per bar.
struct TimingTest {
  size_t decisions = 0;
  double gain = NAN;
  Interval interval = {NAN, NAN};
  double p_value = NAN;
  bool passed = false;
};

TimingTest TestTiming(const Basket& basket, double level) {
  std::vector<double> gains = ByDate(basket, TimingGains);
  TimingTest test{.decisions = gains.size()};
  if (gains.size() < kFewestDecisions) return test;
  test.p_value = RandomTimingPValue(gains);
  std::ranges::transform(gains, ByDate(basket, std::mem_fn(&Decisions::cost)), gains.begin(),
                         std::minus());
  test.gain = Mean(gains);
  test.interval = IntervalForMean(gains, level);
  test.passed = test.interval.low > 0 && test.p_value <= std::max(level, 1.0 / kRandomTimings);
  return test;
}

struct Screening {
  std::string cause;  // Of the first symbol that is suspect, if there is one.
  Strings left_out;
};

// Takes the symbols with untradable prices out of `basket`, unless that is all of them.
Screening Screen(Basket& basket) {
  Screening screening;
  Basket sound;
  std::vector<SeriesPart> parts;
  for (const Symbol& symbol : basket) {
    std::string cause = WhyUntradable(symbol.bars(), symbol.examined());
    if (cause.empty()) cause = WhyUntradable(symbol.bars(), symbol.tested());
    if (cause.empty()) {
      sound.push_back(symbol);
      parts.push_back({&symbol.bars(), symbol.examined()});
    } else {
      if (screening.cause.empty()) screening.cause = cause;
      screening.left_out.push_back(symbol.bars().symbol);
    }
  }
  if (const std::string shared = parts.size() > 1 ? WhyUntradable(parts) : ""; !shared.empty()) {
    return {shared, {}};
  }
  if (sound.empty()) return {screening.cause, {}};
  basket = std::move(sound);
  return screening;
}

// For a basket that has passed the test: what in its prices could explain that, or nothing.
std::string FindFaultThatExplains(Basket basket, const Rules& rules, double level) {
  const auto survives = [&](const Basket& stressed) { return TestTiming(stressed, level).passed; };
  for (Symbol& symbol : basket) DropExtremeReturns(symbol.decisions);
  if (!survives(basket)) return "it rests on the most extreme bars, which may be bad quotes";

  std::set<std::string_view> kinds;
  for (Symbol& symbol : basket) {
    for (const auto& [what, rows] : SuspectBars(symbol.bars(), symbol.tested())) {
      kinds.insert(what);
      DropBars(rows, symbol.decisions);
    }
  }
  if (!kinds.empty() && !survives(basket)) {
    return absl::StrCat("it rests on suspect bars: ", Listed(Strings(kinds.begin(), kinds.end())));
  }

  // The costs of symbols with coarse ticks must not cancel an edge in the other symbols.
  Basket fine;
  for (Symbol& symbol : basket) {
    if (!ChargeHalfAStep(symbol.bars(), rules, symbol.decisions)) fine.push_back(symbol);
  }
  if (survives(basket) || (!fine.empty() && survives(fine))) return "";
  return "it is lost at a cost of half the file's price step, and rounding to a tick that coarse "
         "makes prices bounce";
}

std::string Percent(double share) {
  return absl::StrFormat("%+.*f%%", std::abs(share) < 0.001 && share != 0 ? 2 : 1,
                         100 * share + 0.0);
}

std::string DescribeGain(const Verdict& verdict, int trial) {
  return absl::StrCat(
      "After costs, its timing made ", Percent(verdict.gain),
      " a year over holding its usual exposure (between ", Percent(verdict.interval.low), " and ",
      Percent(verdict.interval.high),
      trial > 1 ? absl::StrCat(", allowing for ", trial, " looks at this span") : "", ")");
}

}  // namespace

Verdict Judge(const std::vector<Evidence>& symbols, const Settings& settings,
              const Yardstick& yardstick, const Circumstances& circumstances) {
  const Rules rules(settings);
  Verdict verdict;
  verdict.level = LevelOfTrial(circumstances.trial) / circumstances.peers;
  const auto conclude = [&](Finding finding, const auto&... words) {
    verdict.finding = finding;
    verdict.reason = absl::StrCat(words..., ".");
    return verdict;
  };
  Basket basket;
  double final_equity = 0;
  for (const Evidence& symbol : symbols) {
    basket.push_back({&symbol, ListDecisions(symbol.track, symbol.market.prices, rules)});
    final_equity += symbol.track.equity.back();
  }
  if (final_equity <= 0) {
    return conclude(Finding::kNoEdge, "The account lost all of its capital, and stopped trading");
  }
  const std::string_view constant = ConstantStance(basket);
  verdict.constant = !constant.empty();

  const auto [cause, left_out] = Screen(basket);
  verdict.left_out = left_out;
  const std::string aside =
      left_out.empty() ? "" : absl::StrCat(". That leaves out ", Listed(left_out), ", for ", cause);
  const TimingTest test = TestTiming(basket, verdict.level);
  if (test.decisions < kFewestDecisions) {
    return conclude(Finding::kInconclusive, "The test has ", test.decisions,
                    " decisions, and it takes ", kFewestDecisions, " to judge any timing", aside);
  }
  const double year = yardstick.bars_per_year;
  verdict.gain = test.gain * year;
  verdict.interval = {test.interval.low * year, test.interval.high * year};
  verdict.p_value = test.p_value;
  verdict.worthwhile_gain =
      settings.report_worthwhile_gain *
      StandardDeviation(ByDate(basket, std::mem_fn(&Decisions::long_return))) * std::sqrt(year);

  if (!circumstances.overlap.empty()) {
    return conclude(Finding::kInconclusive, "The test overlaps ", circumstances.overlap,
                    ", which the model was trained or chosen on, so it is no evidence");
  }
  if (!cause.empty() && left_out.empty()) {
    return conclude(Finding::kInconclusive,
                    "The test is no evidence, because the prices are suspicious: they have ",
                    cause);
  }
  const std::string gain = DescribeGain(verdict, circumstances.trial);
  if (test.passed) {
    const std::string doubt = circumstances.doubt.empty()
                                  ? FindFaultThatExplains(std::move(basket), rules, verdict.level)
                                  : circumstances.doubt;
    if (!doubt.empty()) return conclude(Finding::kInconclusive, gain, ", but ", doubt, aside);
    return conclude(
        Finding::kEdge, gain,
        absl::StrFormat(", and only %.2f%% of random timings did as well", 100 * verdict.p_value),
        rules.fill == Fill::kClose ? "; but fills at the close just seen are optimistic" : "",
        aside);
  }
  const bool ruled_out = verdict.interval.high <= verdict.worthwhile_gain;
  const Finding finding = ruled_out ? Finding::kNoEdge : Finding::kInconclusive;
  if (verdict.constant) {
    return conclude(finding, "It was ", constant,
                    " all or nearly all of the time, which is not timing");
  }
  return conclude(finding, gain,
                  ruled_out ? ", which rules out a worthwhile " + Percent(verdict.worthwhile_gain)
                            : ", which this test cannot tell from luck",
                  aside);
}

}  // namespace apex
