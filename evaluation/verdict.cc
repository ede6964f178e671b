#include "evaluation/verdict.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "absl/strings/str_format.h"
#include "evaluation/statistics.h"
#include "market/checks/opens.h"

namespace apex {
namespace {

constexpr double kLevel = 0.025;
constexpr size_t kFewestDecisions = 60;  // With fewer, the bootstrap's interval is too narrow.
constexpr double kConstantShare = 0.98;

// The position that nearly all decisions took, if there is one.
std::optional<int> ConstantPosition(const std::vector<int8_t>& positions) {
  for (const int position : {1, 0, -1}) {
    const auto count = static_cast<double>(std::ranges::count(positions, position));
    if (count > 0 && count >= kConstantShare * static_cast<double>(positions.size()))
      return position;
  }
  return std::nullopt;
}

// In words, if every symbol has a constant position; otherwise empty.
std::string_view ConstantStance(const std::vector<Decisions>& symbols) {
  std::set<int> positions;
  for (const Decisions& decisions : symbols) {
    const std::optional<int> position = ConstantPosition(decisions.position);
    if (!position && !decisions.position.empty()) return "";
    if (position) positions.insert(*position);
  }
  if (positions.size() > 1) return "in one position in each symbol";
  return positions.empty() ? ""
                           : Names("short", "out of the market", "long")[*positions.begin() + 1];
}

// The mean over the symbols of a value for each decision, on the date of the bar after it.
template <typename ValuesOf>
std::vector<double> ByDate(const std::vector<Evidence>& symbols,
                           const std::vector<Decisions>& decisions, ValuesOf values_of) {
  if (symbols.size() == 1) return values_of(decisions.front());
  std::map<int, double> sums;
  for (size_t i = 0; i < symbols.size(); ++i) {
    int row = decisions[i].first_row + 1 - symbols[i].track.span.begin;
    for (const double value : values_of(decisions[i])) sums[symbols[i].dates[row++]] += value;
  }
  std::vector<double> means;
  means.reserve(sums.size());
  for (const auto& [date, sum] : sums) means.push_back(sum / static_cast<double>(symbols.size()));
  return means;
}

std::string Percent(double share) {
  return absl::StrFormat("%+.*f%%", std::abs(share) < 0.001 && share != 0 ? 2 : 1,
                         100 * share + 0.0);
}

std::string Explain(const Verdict& verdict, std::string_view constant, int looks) {
  const std::string gain = absl::StrCat(
      "After costs, its timing made ", Percent(verdict.gain),
      " a year over holding the same exposure (between ", Percent(verdict.interval.low), " and ",
      Percent(verdict.interval.high),
      looks > 1 ? absl::StrCat(", allowing for ", looks, " looks at this span") : "", ")");
  if (verdict.finding == Finding::kEdge) {
    return absl::StrFormat("%s, and only %.2f%% of random timings did as well", gain,
                           100 * verdict.p_value);
  }
  if (!constant.empty()) {
    return absl::StrCat("It was ", constant, " all or nearly all of the time, which is not timing");
  }
  if (verdict.finding == Finding::kNoEdge) {
    return absl::StrCat(gain, ", which rules out a worthwhile ", Percent(verdict.worthwhile_gain));
  }
  return gain + ", which this test cannot tell from luck";
}

std::string_view Caveat(const Rules& rules, const Circumstances& circumstances) {
  if (rules.fill == Fill::kClose) return "; but fills at the close just seen are optimistic";
  return circumstances.suspicious ? "; but first rule out what is suspicious in the prices" : "";
}

}  // namespace

Verdict Judge(const std::vector<Evidence>& symbols, const Settings& settings,
              const Yardstick& yardstick, const Circumstances& circumstances) {
  const Rules rules(settings);
  std::vector<Decisions> decisions;
  double final_equity = 0;
  for (const Evidence& symbol : symbols) {
    decisions.push_back(ListDecisions(symbol.track, symbol.prices, rules));
    final_equity += symbol.track.equity.back();
  }
  const std::string_view constant = ConstantStance(decisions);
  const std::vector<double> gains = ByDate(symbols, decisions, TimingGains);
  Verdict verdict;
  verdict.constant = !constant.empty();
  verdict.level = kLevel / circumstances.looks;
  if (final_equity <= 0) {
    verdict.finding = Finding::kNoEdge;
    verdict.constant = false;
    verdict.reason = "The account lost all of its capital, and stopped trading.";
    return verdict;
  }
  if (gains.size() < kFewestDecisions) {
    verdict.reason = absl::StrCat("The test has ", gains.size(), " decisions, and it takes ",
                                  kFewestDecisions, " to judge any timing.");
    return verdict;
  }

  const double year = yardstick.bars_per_year;
  const Interval interval = BootstrapInterval(gains, verdict.level);
  verdict.gain = Mean(gains) * year;
  verdict.interval = {interval.low * year, interval.high * year};
  verdict.worthwhile_gain =
      settings.report_worthwhile_gain *
      StandardDeviation(ByDate(symbols, decisions, std::mem_fn(&Decisions::long_return))) *
      std::sqrt(year);
  const RandomTiming random = TestRandomTiming(decisions);
  verdict.p_value = random.p_value;
  for (size_t i = 0; i < symbols.size(); ++i) {
    const std::vector<int8_t>& typical = random.typical[i];
    verdict.random_timing.push_back(RunBacktest(
        {symbols[i].prices, rules}, symbols[i].track.span, [&](int row, const Account&) {
          if (typical.empty()) return int8_t{0};
          return typical[std::min<size_t>(row - decisions[i].first_row, typical.size() - 1)];
        }));
  }

  if (interval.low > 0 && random.p_value <= std::max(verdict.level, random.least_p_value)) {
    verdict.finding = Finding::kEdge;
  } else if (verdict.interval.high <= verdict.worthwhile_gain) {
    verdict.finding = Finding::kNoEdge;
  }
  const bool edge = verdict.finding == Finding::kEdge;
  if (!circumstances.overlap.empty()) {
    verdict.finding = Finding::kInconclusive;
    verdict.reason =
        absl::StrCat("The test overlaps ", circumstances.overlap,
                     ", which the model was trained or chosen on, so it is no evidence.");
  } else if (edge && circumstances.stale_opens) {
    verdict.finding = Finding::kInconclusive;
    verdict.reason =
        absl::StrCat("Its gain is no evidence, because the test's opens ", kStaleOpens, ".");
  } else {
    verdict.reason = absl::StrCat(Explain(verdict, constant, circumstances.looks),
                                  edge ? Caveat(rules, circumstances) : "", ".");
  }
  return verdict;
}

}  // namespace apex
