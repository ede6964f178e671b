#include "evaluation/backtest/portfolio.h"

#include "evaluation/ensemble/network_votes.h"
#include "evaluation/ensemble/rule_choice.h"

namespace apex {

absl::StatusOr<Portfolio> Portfolio::Make(const Universe& universe, Span dates) {
  const Settings& settings = universe.settings();
  Portfolio portfolio{&universe, dates, settings, {}};
  for (const Market& market : universe.markets) {
    const Span rows = universe.TradableRows(market, dates);
    if (rows.size() == 0) continue;
    portfolio.sleeves.push_back({&market, rows, universe.DatesOf(market, rows, dates.begin)});
  }
  if (portfolio.sleeves.empty()) {
    return BadInput("too few bars to test on: no symbol has two from ",
                    Describe(universe.calendar, dates));
  }
  // Each future trades one whole contract, so each gets the whole capital.
  if (settings.market_point_value == 0) {
    portfolio.sleeve_settings.market_capital /= static_cast<double>(portfolio.sleeves.size());
  }
  return portfolio;
}

Curve Portfolio::Sum(const Tracks& tracks) const {
  Curve sum{dates, 0, std::vector<double>(dates.size())};
  for (size_t i = 0; i < sleeves.size(); ++i) {
    const Track& track = *tracks[i];
    const std::vector<int>& own = sleeves[i].dates;
    double equity = track.capital;
    sum.capital += equity;
    size_t row = 0;
    for (int date = 0; date < dates.size(); ++date) {
      for (; row < own.size() && own[row] <= date; ++row) equity = track.equity[row];
      sum.equity[date] += equity;
    }
  }
  return sum;
}

std::vector<Track> TradeUnder(VotingRule rule, const Ensemble& ensemble,
                              const Portfolio& portfolio) {
  const Settings& settings = portfolio.sleeve_settings;
  const Rules rules(settings);
  std::vector<Track> tracks;
  for (const auto& [market, rows, dates] : portfolio.sleeves) {
    NetworkVotes votes(*market, settings, ensemble, rules.actions.DecisionRows(rows));
    votes.EvaluateAhead();
    tracks.push_back(TrackUnder(rule, votes, {market->prices, rules}, rows));
  }
  return tracks;
}

PortfolioTest::PortfolioTest(const Portfolio& portfolio)
    : portfolio_(portfolio), date_(portfolio.dates.begin) {
  const Settings& settings = portfolio.sleeve_settings;
  for (const Sleeve& sleeve : portfolio.sleeves) {
    tests_.push_back(std::make_unique<OutOfSample>(*sleeve.market, settings, sleeve.rows,
                                                   settings.ensemble_seeds));
  }
}

void PortfolioTest::Advance(int end, const Ensemble& ensemble, VotingRule rule) {
  const Span dates{std::exchange(date_, end), end};
  const Settings& settings = portfolio_.sleeve_settings;
  for (size_t i = 0; i < tests_.size(); ++i) {
    const Sleeve& sleeve = portfolio_.sleeves[i];
    const Span rows = portfolio_.universe->RowsOn(*sleeve.market, dates, sleeve.rows.begin);
    if (rows.size() == 0) continue;
    NetworkVotes votes(*sleeve.market, settings, ensemble,
                       ActionSpace(settings).DecisionRows(rows));
    votes.EvaluateAhead();
    tests_[i]->Advance(rows.end, votes, rule);
  }
}

std::map<std::string, Time> PortfolioTest::LongSince() const {
  std::map<std::string, Time> since;
  for (size_t i = 0; i < tests_.size(); ++i) {
    const std::optional<Time> time = tests_[i]->LongSince();
    if (!time) continue;
    since[portfolio_.universe->several() ? portfolio_.sleeves[i].market->bars.symbol : ""] = *time;
  }
  return since;
}

std::vector<TestRecord> PortfolioTest::Finish() && {
  std::vector<TestRecord> records;
  records.reserve(tests_.size());
  for (const auto& test : tests_) records.push_back(std::move(*test).Finish());
  return records;
}

}  // namespace apex
