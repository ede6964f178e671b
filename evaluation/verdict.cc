#include "evaluation/verdict.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "evaluation/statistics.h"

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

std::string Percent(double share) {
  return absl::StrFormat("%+.*f%%", std::abs(share) < 0.001 && share != 0 ? 2 : 1,
                         100 * share + 0.0);
}

std::string Explain(const Verdict& verdict, std::optional<int> constant, int looks) {
  const std::string gain = absl::StrCat(
      "After costs, its timing made ", Percent(verdict.gain),
      " a year over holding the same exposure (between ", Percent(verdict.interval.low), " and ",
      Percent(verdict.interval.high),
      looks > 1 ? absl::StrCat(", allowing for ", looks, " looks at this span") : "", ")");
  if (verdict.finding == Finding::kEdge) {
    return absl::StrFormat("%s, and only %.2f%% of random timings did as well", gain,
                           100 * verdict.p_value);
  }
  if (constant) {
    constexpr auto kStances = Names("short", "out of the market", "long");
    return absl::StrCat("It was ", kStances[*constant + 1],
                        " all or nearly all of the time, which is not timing");
  }
  if (verdict.finding == Finding::kNoEdge) {
    return absl::StrCat(gain, ", which rules out a worthwhile ", Percent(verdict.worthwhile_gain));
  }
  return gain + ", which this test cannot tell from luck";
}

}  // namespace

Verdict Judge(const Track& track, const Prices& prices, const Settings& settings,
              const Yardstick& yardstick, const Circumstances& circumstances) {
  const Rules rules(settings);
  const Decisions decisions = ListDecisions(track, prices, rules);
  const std::optional<int> constant = ConstantPosition(decisions.position);
  Verdict verdict;
  verdict.constant = constant.has_value();
  verdict.level = kLevel / circumstances.looks;
  if (track.ruined()) {
    verdict.finding = Finding::kNoEdge;
    verdict.constant = false;
    verdict.reason = "The account lost all of its capital, and stopped trading.";
    return verdict;
  }
  if (decisions.position.size() < kFewestDecisions) {
    verdict.reason =
        absl::StrCat("The test has ", decisions.position.size(), " decisions, and it takes ",
                     kFewestDecisions, " to judge any timing.");
    return verdict;
  }

  const double year = yardstick.bars_per_year;
  const std::vector<double> gains = TimingGains(decisions);
  const Interval interval = BootstrapInterval(gains, verdict.level);
  verdict.gain = Mean(gains) * year;
  verdict.interval = {interval.low * year, interval.high * year};
  verdict.worthwhile_gain =
      settings.report_worthwhile_gain * StandardDeviation(decisions.long_return) * std::sqrt(year);
  const RandomTiming random = TestRandomTiming(decisions);
  verdict.p_value = random.p_value;
  verdict.random_timing = RunBacktest({prices, rules}, track.span, [&](int row, const Account&) {
    return random.typical[std::min<size_t>(row - decisions.first_row, random.typical.size() - 1)];
  });

  if (interval.low > 0 && random.p_value <= std::max(verdict.level, random.least_p_value)) {
    verdict.finding = Finding::kEdge;
  } else if (verdict.interval.high <= verdict.worthwhile_gain) {
    verdict.finding = Finding::kNoEdge;
  }
  if (circumstances.overlap.empty()) {
    const bool optimistic = verdict.finding == Finding::kEdge && rules.fill == Fill::kClose;
    verdict.reason =
        absl::StrCat(Explain(verdict, constant, circumstances.looks),
                     optimistic ? "; but fills at the close just seen are optimistic." : ".");
  } else {
    verdict.finding = Finding::kInconclusive;
    verdict.reason =
        absl::StrCat("The test overlaps ", circumstances.overlap,
                     ", which the model was trained or chosen on, so it is no evidence.");
  }
  return verdict;
}

}  // namespace apex
