// Trades a strategy in all of a portfolio's symbols, date by date, and adds up their money.
#pragma once

#include <functional>
#include <vector>

#include "evaluation/backtest/backtest.h"
#include "evaluation/backtest/portfolio.h"

namespace apex {

struct Strategy {
  enum class Kind : uint8_t {
    kPositions,   // Targets are shares of a full position in their symbol.
    kWeights,     // They are shares of the whole account.
    kBuyAndHold,  // They are never sized or rebalanced, and are held overnight in either style.
  };

  // What a sleeve decides at the close of one of its market's rows.
  std::function<double(size_t sleeve, int row)> target;
  Kind kind = Kind::kPositions;
};

// How the symbols share the capital.
enum class Pooling : uint8_t {
  kSeparate,     // Each starts with an equal share, and keeps what it makes of that.
  kEqualShares,  // One account, of which each symbol that is trading has an equal share.
  kWeights,      // One account, shared out by the strategy.
};

// One strategy's record. In a shared account, a part's equity is an equal share of the capital and
// its symbol's profit since. Either way the parts add up to the whole, but for the interest on
// money whose symbol is not trading.
struct Book {
  Curve whole;
  std::vector<Track> parts;  // One for each sleeve.
  Pooling pooling = Pooling::kSeparate;
};

class Ledger {
 public:
  // Where an open-ended ledger stands after a date.
  struct State {
    struct Part {
      Account::State account;
      Backtest::Pending order;
      bool trading = false;
      int rows_done = 0;
    };

    std::vector<Part> parts;  // One for each sleeve.
    double idle_interest = 0;
  };

  // `rules` are one sleeve's. `portfolio` must outlive the ledger.
  Ledger(const Portfolio& portfolio, const Rules& rules, Strategy strategy, Detail detail);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  // More prices will come, so a symbol's last bar does not end its trading. It is sold at its last
  // close once it has had no bar for two weeks.
  void KeepOpen() { open_ended_ = true; }
  // Goes on at `date`, from where another ledger stood. A bar of an earlier date that has come late
  // is traded then too. Call it first.
  void Resume(int date, const State& state);

  // Trades on to just before the date `end`. Dates are those of the calendar.
  void Advance(int end);

  State state() const;
  Book Finish() &&;

 private:
  struct Part {
    const Sleeve* sleeve;
    Backtest backtest;
    int next = 0;  // Its next row, counted from the sleeve's first.
    bool trading = false;

    int row() const { return sleeve->rows.begin + next; }
    bool HasBarBy(int date) const {
      return next < sleeve->rows.size() && sleeve->dates[next] <= date;
    }
  };

  void PayIdleInterest(int date);
  void SellAbandoned(int date);
  void TradeBars(int date);
  double Equity() const;

  const Portfolio& portfolio_;
  Strategy strategy_;
  Rules rules_;
  Detail detail_;
  Pooling pooling_;
  bool open_ended_ = false;
  std::vector<Part> parts_;
  std::vector<Part*> due_;  // Those that have a bar on the date that is being traded.
  int trading_ = 0;
  double idle_interest_ = 0;
  Curve whole_;
};

// The whole test, under the portfolio's own rules unless others are given.
Book RunStrategy(const Portfolio& portfolio, const Strategy& strategy, Detail detail,
                 const std::optional<Rules>& rules = {});

}  // namespace apex
