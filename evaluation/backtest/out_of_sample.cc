#include "evaluation/backtest/out_of_sample.h"

#include <algorithm>

#include "evaluation/ensemble/network_votes.h"
#include "evaluation/ensemble/rule_choice.h"
#include "evaluation/positions/votes_file.h"
#include "market/parallel.h"

namespace apex {
namespace {

// Calls visit(sleeve, its votes on rows_of(sleeve)) for each sleeve that has such rows, on all
// cores.
void VisitVotes(const Portfolio& portfolio, const Ensemble& ensemble, const FeatureSet& features,
                auto rows_of, auto visit) {
  ForEachTask(static_cast<int>(portfolio.sleeves.size()), true, [&](size_t i) {
    const Span rows = rows_of(i);
    if (rows.size() <= 0) return;
    PrepareComputeThread();
    const MarketTable table = portfolio.universe->SeenWith(features, *portfolio.sleeves[i].market);
    NetworkVotes votes(table, features.settings, ensemble, rows);
    if (portfolio.sleeves.size() == 1) votes.EvaluateAhead();
    visit(i, votes);
  });
}

}  // namespace

std::optional<Holding> Course::HoldingIn(const Bars& bars, const ActionSpace& actions) const {
  if (!actions.carries_positions() || rungs_.empty() || rungs_.back() == 0) return std::nullopt;
  int first = next_row() - 1;
  while (first > first_row_ && RungAt(first - 1) * rungs_.back() > 0) --first;
  return Holding{actions.PositionOf(rungs_.back()), bars.time[first]};
}

Stance StanceOf(const Holding& holding, const Market& market, const Simulator& simulator, int row) {
  const int decided = market.bars.RowAt(holding.since);
  if (decided >= row) return {};
  const ActionSpace& actions = simulator.rules().actions;
  return Stance().MovedTo(actions.PositionOf(actions.RungOf(holding.position)),
                          simulator.Entry(simulator.FillRow(decided)));
}

Strategy StrategyOf(const std::vector<Course>& courses, const Settings& settings) {
  return {[&courses, actions = ActionSpace(settings)](size_t sleeve, int row) {
    return actions.PositionOf(courses[sleeve].RungAt(row));
  }};
}

void AdvanceCourses(const Portfolio& portfolio, const Ensemble& ensemble,
                    const FeatureSet& features, VotingRule rule,
                    absl::FunctionRef<int(size_t)> until, std::vector<Course>& courses) {
  const Rules rules(portfolio.sleeve_settings);
  VisitVotes(
      portfolio, ensemble, features,
      [&](size_t i) { return Span{courses[i].next_row(), until(i)}; },
      [&](size_t i, VoteSource& votes) {
        courses[i].Advance({portfolio.sleeves[i].market->prices, rules}, until(i), votes, rule);
      });
}

std::vector<Course> CoursesUnder(VotingRule rule, const Ensemble& ensemble,
                                 const FeatureSet& features, const Portfolio& portfolio) {
  const ActionSpace actions(portfolio.sleeve_settings);
  std::vector<Course> courses;
  courses.reserve(portfolio.sleeves.size());
  for (const Sleeve& sleeve : portfolio.sleeves)
    courses.emplace_back(actions.DecisionRows(sleeve.rows).begin);
  AdvanceCourses(
      portfolio, ensemble, features, rule, [&](size_t i) { return portfolio.sleeves[i].rows.end; },
      courses);
  return courses;
}

OutOfSample::OutOfSample(const Portfolio& portfolio, int seeds)
    : portfolio_(portfolio), rules_(portfolio.sleeve_settings) {
  for (const Sleeve& sleeve : portfolio.sleeves) {
    record_.strategy.emplace_back(rules_.actions.DecisionRows(sleeve.rows).begin);
  }
  for (const VotingRule rule : ReportedRules(portfolio.sleeve_settings)) {
    record_.rules.emplace_back(rule, record_.strategy);
  }
  record_.seeds.assign(seeds, record_.strategy);
  record_.votes_csv.resize(portfolio.sleeves.size());
}

void OutOfSample::RecordVotes(size_t sleeve, int row, const Ballot& ballot) {
  const Bars& bars = portfolio_.sleeves[sleeve].market->bars;
  const ActionSpace& actions = rules_.actions;
  std::string& csv = record_.votes_csv[sleeve];
  if (!actions.carries_positions()) {
    if (row + 1 == portfolio_.sleeves[sleeve].rows.end) return;
    if (csv.empty()) csv = VotesHeader(ballot.choices.size());
    AppendVotesRow(bars.time[row + 1], ballot.choices, csv);
    return;
  }
  const bool ladder = actions.sides().front() == Side::kLadder;
  if (csv.empty())
    csv = absl::StrCat("time,long_votes,voters", ladder ? ",short_votes,mean_vote\n" : "\n");
  absl::StrAppend(&csv, bars.Label(row), ",", ballot.full.longs, ",", ballot.full.voters);
  if (ladder) {
    double sum = 0;
    for (const int8_t choice : ballot.choices)
      sum += choice == kAbsent ? 0 : actions.PositionOf(choice);
    absl::StrAppend(&csv, ",", ballot.full.shorts, ",", sum / ballot.full.voters);
  }
  csv += '\n';
}

void OutOfSample::Advance(size_t sleeve, int end, VoteSource& votes, VotingRule rule) {
  const Simulator simulator(portfolio_.sleeves[sleeve].market->prices, rules_);
  // An intraday trade on the next walk's first day is that walk's to decide.
  if (end < portfolio_.sleeves[sleeve].rows.end) end -= rules_.actions.lead_rows();
  record_.strategy[sleeve].Advance(simulator, end, votes,
                                   [&](int row, const Ballot& ballot, int held) {
                                     RecordVotes(sleeve, row, ballot);
                                     return Decide(rule, ballot, held);
                                   });
  for (auto& [fixed, courses] : record_.rules)
    courses[sleeve].Advance(simulator, end, votes, fixed);
  for (size_t seed = 0; seed < record_.seeds.size(); ++seed) {
    record_.seeds[seed][sleeve].Advance(simulator, end, votes, [&](int, Ballot own, int held) {
      const size_t seats = own.choices.size() / record_.seeds.size();
      own.choices = own.choices.subspan(seed * seats, seats);
      own.full = Count(own.choices);
      return own.full.voters == 0 ? 0 : Decide({}, own, held);
    });
  }
}

void OutOfSample::Advance(int end, const Ensemble& ensemble, const FeatureSet& features,
                          VotingRule rule) {
  const auto until = [&](size_t i) {
    return portfolio_.universe->RowsOn(*portfolio_.sleeves[i].market, {0, end}, 0).end;
  };
  VisitVotes(
      portfolio_, ensemble, features,
      [&](size_t i) {
        return until(i) > portfolio_.sleeves[i].rows.begin
                   ? Span{record_.strategy[i].next_row(), until(i)}
                   : Span{};
      },
      [&](size_t i, VoteSource& votes) { Advance(i, until(i), votes, rule); });
}

Holdings OutOfSample::holdings() const {
  Holdings holdings;
  for (size_t i = 0; i < record_.strategy.size(); ++i) {
    const Bars& bars = portfolio_.sleeves[i].market->bars;
    if (const std::optional<Holding> holding =
            record_.strategy[i].HoldingIn(bars, rules_.actions)) {
      holdings[portfolio_.universe->several() ? bars.symbol : ""] = *holding;
    }
  }
  return holdings;
}

}  // namespace apex
