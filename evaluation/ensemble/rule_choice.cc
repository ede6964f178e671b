#include "evaluation/ensemble/rule_choice.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace apex {

std::vector<VotingRule> ReportedRules(const Settings& settings) {
  std::set<double> thresholds(kThresholds.begin(), kThresholds.end());
  if (settings.ensemble_threshold) thresholds.insert(*settings.ensemble_threshold);
  std::vector<VotingRule> rules;
  for (const Kind kind : {Kind::kFull, Kind::kLongShort, Kind::kOnlyLong, Kind::kOnlyShort}) {
    for (const double threshold : thresholds) rules.push_back({kind, threshold});
    if (ActionSpace(settings).carries_positions()) break;
  }
  return rules;
}

Track TrackUnder(VotingRule rule, VoteSource& votes, const Simulator& simulator, Span span) {
  return RunBacktest(simulator, span, [&](int row, const Account& account) {
    const ActionSpace& actions = simulator.rules().actions;
    return actions.PositionOf(
        Decide(rule, votes.Vote(row, account.stance()), actions.RungOf(account.position())));
  });
}

RuleChooser::RuleChooser(const Settings& settings) {
  for (const VotingRule rule : ReportedRules(settings)) {
    if (settings.ensemble_kind.value_or(rule.kind) == rule.kind &&
        settings.ensemble_threshold.value_or(rule.threshold) == rule.threshold) {
      candidates_.push_back({rule, {}});
    }
  }
}

void RuleChooser::Score(VoteSource& votes, const Simulator& simulator, Span rows,
                        const std::vector<int>& dates) {
  if (candidates_.size() == 1) return;
  std::vector<double> first;
  for (Candidate& candidate : candidates_) {
    const std::vector<double> changes =
        LogChanges(TrackUnder(candidate.rule, votes, simulator, rows));
    if (first.empty()) first = changes;
    std::vector<double>& leads = candidate.leads;
    leads.resize(std::max<size_t>(leads.size(), dates.back() + 1));
    for (size_t i = 0; i < changes.size(); ++i) {
      const double lead = changes[i] - first[i];
      const double before = std::exchange(leads[dates[i]], leads[dates[i]] + lead);
      candidate.lead += lead;
      candidate.variance += lead * (2 * before + lead);  // The date's square grows by this.
    }
  }
}

VotingRule RuleChooser::Choose() const {
  const auto sure_lead = [](const Candidate& candidate) {
    return candidate.lead - std::sqrt(std::max(candidate.variance, 0.0));
  };
  return std::ranges::max_element(candidates_, {}, sure_lead)->rule;
}

}  // namespace apex
