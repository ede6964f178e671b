#include "evaluation/statistics/verdict.h"

#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <optional>
#include <set>

#include "common/text.h"
#include "evaluation/statistics/picking.h"
#include "evaluation/statistics/statistics.h"
#include "evaluation/statistics/stress.h"
#include "market/checks/suspicions.h"
#include "market/checks/untradable.h"
#include "market/parallel.h"

namespace apex {
namespace {

constexpr size_t kFewestDecisions = 60;  // With fewer, the interval is too narrow.

struct Symbol {
  const Evidence* evidence;
  const Decisions* decisions;  // The evidence's own, or those of a stress test.

  const Bars& bars() const { return evidence->market->bars; }
  Span tested() const { return evidence->track->span; }
};

struct Basket {
  std::vector<Symbol> symbols;
  Pooling pooling;
};

// In words, if nearly all decisions kept to one position in each symbol; otherwise empty.
std::string_view ConstantStance(const Basket& basket) {
  constexpr double kConstantShare = 0.98;
  std::array<double, 3> totals{};  // Short, out and long.
  double usual = 0;
  for (const Symbol& symbol : basket.symbols) {
    const std::vector<double>& targets = symbol.evidence->track->target;
    const std::span<const double> decided(targets.data(), targets.size() - 1);
    // A position that has nearly all of the decisions is the winner of this majority vote.
    double commonest = 0;
    for (int lead = 0; const double target : decided) {
      if (lead == 0) commonest = target;
      lead += target == commonest ? 1 : -1;
    }
    for (const double target : decided)
      ++totals[target == 0 ? 1 : 2 * static_cast<int>(target > 0)];
    usual += static_cast<double>(std::ranges::count(decided, commonest));
  }
  const double enough = kConstantShare * (totals[0] + totals[1] + totals[2]);
  if (usual == 0 || usual < enough) return "";
  const auto most = std::ranges::max_element(totals);
  return *most < enough ? "in one position in each symbol"
                        : Names("short", "out of the market", "long")[most - totals.begin()];
}

// A value for each decision, as a share of all the money, on the date of the bar after it. `more`
// is added by date. Dates without a decision are left out.
std::vector<double> ByDate(const Basket& basket, auto values_of,
                           std::span<const double> more = {}) {
  if (basket.symbols.size() == 1) return values_of(basket.symbols.front());
  std::vector<std::optional<double>> sums;
  for (const Symbol& symbol : basket.symbols) {
    const std::span<const int> dates = symbol.evidence->dates;
    sums.resize(std::max<size_t>(sums.size(), dates.back() + 1));
    for (auto date = dates.begin(); const double value : values_of(symbol)) {
      std::optional<double>& sum = sums[*date++];
      sum = sum.value_or(0) + value;
    }
  }
  const double accounts =
      basket.pooling == Pooling::kSeparate ? static_cast<double>(basket.symbols.size()) : 1;
  std::vector<double> shares;
  for (size_t date = 0; const std::optional<double> sum : sums) {
    if (sum) shares.push_back(*sum / accounts + (more.empty() ? 0 : more[date]));
    ++date;
  }
  return shares;
}

// The returns of holding each symbol at the size that the strategy usually gives it.
std::vector<double> MarketReturns(const Basket& basket) {
  return ByDate(basket, [&](const Symbol& symbol) {
    const Track& track = *symbol.evidence->track;
    double weights = 0;
    double positions = 0;
    for (size_t i = 0; i < track.weight.size(); ++i) {
      const double position = basket.pooling == Pooling::kWeights ? 1 : std::abs(track.position[i]);
      weights += position > 0 ? std::abs(track.weight[i]) : 0;
      positions += position;
    }
    const double unheld = basket.pooling == Pooling::kSeparate ? 1 : 0;
    std::vector<double> returns = symbol.decisions->long_return;
    for (double& value : returns) value *= positions > 0 ? weights / positions : unheld;
    return returns;
  });
}

// Per bar.
struct TimingTest {
  size_t decisions = 0;
  double gain = NAN;
  double picking_gain = NAN;
  Interval interval = {NAN, NAN};
  double p_value = NAN;
  bool passed = false;
};

// The p-value is slow, and `always_draws` asks for it even where the interval has failed.
TimingTest TestTiming(const Basket& basket, double level, bool always_draws) {
  Picking picking;
  if (basket.pooling == Pooling::kWeights && basket.symbols.size() > 1) {
    std::vector<DatedDecisions> symbols;
    symbols.reserve(basket.symbols.size());
    for (const Symbol& symbol : basket.symbols)
      symbols.push_back({symbol.decisions, symbol.evidence->dates});
    picking = MeasurePicking(symbols);
  }
  const std::vector<double> gross = ByDate(
      basket, [](const Symbol& symbol) { return TimingGains(*symbol.decisions); }, picking.gains);
  TimingTest test{.decisions = gross.size()};
  if (gross.size() < kFewestDecisions) return test;
  const auto count = static_cast<double>(gross.size());
  std::vector<double> gains =
      ByDate(basket, [](const Symbol& symbol) { return symbol.decisions->cost; });
  std::ranges::transform(gross, gains, gains.begin(), std::minus());
  test.gain = Mean(gains);
  if (!picking.gains.empty())
    test.picking_gain = std::reduce(picking.gains.begin(), picking.gains.end()) / count;
  test.interval = IntervalForMean(gains, level, picking.luck / (count * count));
  if (always_draws || test.interval.low > 0) test.p_value = RandomTimingPValue(gross);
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
  std::vector<Symbol> sound;
  std::vector<SeriesPart> parts;
  for (const Symbol& symbol : basket.symbols) {
    if (symbol.evidence->fault.empty()) {
      sound.push_back(symbol);
      parts.push_back({&symbol.bars(), symbol.evidence->examined});
    } else {
      if (screening.cause.empty()) screening.cause = symbol.evidence->fault;
      screening.left_out.push_back(symbol.bars().symbol);
    }
  }
  if (const std::string shared = parts.size() > 1 ? WhyUntradable(parts) : ""; !shared.empty()) {
    return {shared, {}};
  }
  if (sound.empty()) return {screening.cause, {}};
  basket.symbols = std::move(sound);
  return screening;
}

// For a basket that has passed the test: what in its prices could explain that, or nothing.
std::string FindFaultThatExplains(Basket basket, const Rules& rules, double level) {
  const auto survives = [&](const Basket& stressed) {
    return TestTiming(stressed, level, false).passed;
  };
  std::deque<Decisions> stressed;
  for (Symbol& symbol : basket.symbols) {
    symbol.decisions = &stressed.emplace_back(*symbol.decisions);
    DropExtremeReturns(stressed.back());
  }
  if (!survives(basket)) return "it rests on the most extreme bars, which may be bad quotes";

  std::set<std::string_view> kinds;
  for (size_t i = 0; const Symbol& symbol : basket.symbols) {
    for (const auto& [what, rows] : SuspectBars(symbol.bars(), symbol.tested())) {
      kinds.insert(what);
      DropBars(rows, stressed[i]);
    }
    ++i;
  }
  if (!kinds.empty() && !survives(basket)) {
    return absl::StrCat("it rests on suspect bars: ", Listed(Strings(kinds.begin(), kinds.end())));
  }

  // The costs of symbols with coarse ticks must not cancel an edge in the other symbols.
  Basket fine{{}, basket.pooling};
  for (size_t i = 0; const Symbol& symbol : basket.symbols) {
    if (!ChargeHalfAStep(*symbol.evidence->market, rules, stressed[i++]))
      fine.symbols.push_back(symbol);
  }
  if (survives(basket) || (!fine.symbols.empty() && survives(fine))) return "";
  return "it is lost at a cost of half the file's price step, and rounding to a tick that coarse "
         "makes prices bounce";
}

std::string DescribeGain(const Verdict& verdict, int trial) {
  return absl::StrCat(
      "After costs, its timing ", std::isnan(verdict.picking_gain) ? "" : "and its picks ", "made ",
      SignedPercent(verdict.gain),
      " a year, apart from what the market gave for its usual exposure (between ",
      SignedPercent(verdict.interval.low), " and ", SignedPercent(verdict.interval.high),
      trial > 1 ? absl::StrCat(", allowing for ", trial, " looks at this span") : "", ")");
}

}  // namespace

Evidence::Evidence(const Track& track, const Market& market, const Rules& rules,
                   std::span<const int> dates, int first_used_row)
    : track(&track),
      market(&market),
      decisions(ListDecisions(track, market.prices, rules)),
      dates(dates.empty() ? dates : dates.last(decisions.size())) {
  constexpr int kEnoughRows = 1000;
  examined = {std::clamp(track.span.end - kEnoughRows, 0, first_used_row), track.span.end};
  fault = WhyUntradable(market.bars, examined);
  if (fault.empty() && examined != track.span) fault = WhyUntradable(market.bars, track.span);
}

std::vector<Evidence> EvidenceOf(const Portfolio& portfolio, const Book& book,
                                 int first_used_date) {
  const Rules rules(portfolio.sleeve_settings);
  std::vector<std::unique_ptr<Evidence>> made(book.parts.size());
  ForEachTask(static_cast<int>(made.size()), portfolio.rows() > kRowsPerTask, [&](int i) {
    const auto& [market, rows, dates] = portfolio.sleeves[i];
    const Span used =
        portfolio.universe->RowsOn(*market, {first_used_date, portfolio.dates.end}, 0);
    made[i] = std::make_unique<Evidence>(book.parts[i], *market, rules, dates, used.begin);
  });
  std::vector<Evidence> evidence;
  evidence.reserve(made.size());
  for (const auto& each : made) evidence.push_back(std::move(*each));
  return evidence;
}

Verdict Judge(std::span<const Evidence> symbols, const Settings& settings,
              const Yardstick& yardstick, const Circumstances& circumstances) {
  const Rules rules(settings);
  Verdict verdict;
  verdict.level = LevelOfTrial(circumstances.trial) / circumstances.peers;
  const auto conclude = [&](Finding finding, const auto&... words) {
    verdict.finding = finding;
    verdict.reason = absl::StrCat(words..., ".");
    return verdict;
  };
  Basket basket{{}, circumstances.pooling};
  double final_equity = 0;
  for (const Evidence& symbol : symbols) {
    basket.symbols.push_back({&symbol, &symbol.decisions});
    final_equity += symbol.track->equity.back();
  }
  // One symbol of a shared account may lose more than its share.
  if (final_equity <= 0 && (circumstances.peers == 1 || basket.pooling == Pooling::kSeparate)) {
    return conclude(Finding::kNoEdge, "The account lost all of its capital, and stopped trading");
  }
  const std::string_view constant = ConstantStance(basket);
  verdict.constant = !constant.empty();

  const auto [cause, left_out] = Screen(basket);
  verdict.left_out = left_out;
  const std::string aside =
      left_out.empty() ? "" : absl::StrCat(". That leaves out ", Listed(left_out), ", for ", cause);
  const TimingTest test = TestTiming(basket, verdict.level, circumstances.peers == 1);
  if (test.decisions < kFewestDecisions) {
    return conclude(Finding::kInconclusive, "The test has ", test.decisions,
                    " decisions, and it takes ", kFewestDecisions, " to judge any timing", aside);
  }
  const double year = yardstick.bars_per_year;
  verdict.gain = test.gain * year;
  verdict.picking_gain = test.picking_gain * year;
  verdict.interval = {test.interval.low * year, test.interval.high * year};
  verdict.p_value = test.p_value;
  verdict.worthwhile_gain =
      settings.report_worthwhile_gain * StandardDeviation(MarketReturns(basket)) * std::sqrt(year);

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
        Finding::kEdge, gain, ", and only ", Percent(verdict.p_value),
        " of random timings did as well",
        rules.fill == Fill::kClose ? "; but fills at the close just seen are optimistic" : "",
        aside);
  }
  const bool ruled_out = verdict.interval.high <= verdict.worthwhile_gain;
  const Finding finding = ruled_out ? Finding::kNoEdge : Finding::kInconclusive;
  if (verdict.constant && std::isnan(verdict.picking_gain)) {
    return conclude(finding, "It was ", constant,
                    " all or nearly all of the time, which is not timing");
  }
  return conclude(finding, gain,
                  ruled_out
                      ? ", which rules out a worthwhile " + SignedPercent(verdict.worthwhile_gain)
                      : ", which this test cannot tell from luck",
                  aside);
}

}  // namespace apex
