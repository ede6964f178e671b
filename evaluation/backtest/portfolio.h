// Several symbols' accounts as one. Each symbol starts with an equal share of the capital and
// keeps its own books, so nothing is rebalanced. One symbol is a portfolio of one.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "evaluation/backtest/out_of_sample.h"
#include "market/universe.h"
#include "model/ensemble.h"

namespace apex {

// One symbol's part of a test.
struct Sleeve {
  const Market* market;
  Span rows;
  std::vector<int> dates;  // Of each row, from the test's first date.
};

struct Portfolio {
  // A sleeve for each market that has two or more rows on `dates`. `universe` must outlive it.
  static absl::StatusOr<Portfolio> Make(const Universe& universe, Span dates);

  // Before its first row a sleeve holds its capital, and after its last its final equity.
  Curve Sum(const Tracks& tracks) const;

  const Universe* universe;
  Span dates;
  Settings sleeve_settings;  // With one sleeve's share of market.capital.
  std::vector<Sleeve> sleeves;
};

// One ensemble trades every sleeve from its start to its end.
std::vector<Track> TradeUnder(VotingRule rule, const Ensemble& ensemble,
                              const Portfolio& portfolio);

// Ensembles take turns to trade every sleeve.
class PortfolioTest {
 public:
  // `portfolio` must outlive it.
  explicit PortfolioTest(const Portfolio& portfolio);

  // Trades on to just before the date `end`.
  void Advance(int end, const Ensemble& ensemble, VotingRule rule);

  // See Model::long_since.
  std::map<std::string, Time> LongSince() const;

  // One for each sleeve.
  std::vector<TestRecord> Finish() &&;

 private:
  const Portfolio& portfolio_;
  int date_;
  std::vector<std::unique_ptr<OutOfSample>> tests_;
};

}  // namespace apex
