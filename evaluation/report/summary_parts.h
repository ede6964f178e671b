// The entries of summary.json. docs/results.md describes them.
#pragma once

#include <vector>

#include "evaluation/report/summary.h"
#include "evaluation/statistics/verdict.h"
#include "market/walks.h"
#include "model/voting_rule.h"

namespace apex {

Json SpanJson(const Bars& bars, Span span);
Json RuleJson(VotingRule rule, Style style);
Json MeasuresJson(const Measures& measures);
Json EnsembleJson(VotingRule rule, const Measures& measures, Style style);
Json WalkJson(const Bars& calendar, const Walk& walk, const Curve& strategy,
              const Curve& buy_and_hold);

// `sharpes` holds every trial's yearly Sharpe ratio, and `seeds` each seed's total return.
Json EvidenceJson(const Verdict& verdict, const Curve& strategy, const Yardstick& yardstick,
                  int trial, const std::vector<double>& sharpes, const std::vector<double>& seeds);

// How the refit trades the test's dates. It has seen them, so this shows its habits and not its
// skill.
struct RefitRecord {
  VotingRule rule;
  Book book;
};
Json RefitJson(const RefitRecord& refit, const Book& tested, Style style);

}  // namespace apex
