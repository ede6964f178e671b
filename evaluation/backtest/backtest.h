// Takes one symbol's decisions through the simulator, bar by bar, and keeps the record.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "market/bars.h"
#include "market/trading/simulator.h"

namespace apex {

// Money over time.
struct Curve {
  Span span;
  double capital = 0;
  std::vector<double> equity;  // At the close of each row of `span`.

  // A ruined account trades no more, so the ruin lasts to the end.
  bool ruined() const { return equity.back() <= 0; }
};

// One symbol's record. The columns have an entry for each row.
struct Track : Curve {
  std::vector<double> target;    // Decided at the row's close.
  std::vector<double> position;  // Swing: held at the row's close. Intraday: held during its day.
  // These two are shares of the account's equity: what the row's fill left in the symbol, and what
  // the row paid for resizing and borrowing.
  std::vector<float> weight;
  std::vector<float> running_cost;
  std::vector<Trade> trades;
  int bars_held = 0;
};

// How much of a track is kept.
enum class Detail : uint8_t { kNothing, kTrades, kEverything };

// A swing account starts flat, and first decides at the first row's close. An intraday account
// trades every day of the span, each decided at the close before it.
//
// Each bar takes three steps in turn: Arrive, Settle and Decide. A shared account takes all of its
// symbols through one step before the next.
class Backtest {
 public:
  // The last decision, while it waits for its fill.
  struct Pending {
    double target = 0;
    Funds funds = {};
  };

  // What `simulator` refers to must outlive the back-test.
  Backtest(const Simulator& simulator, Span span, Detail detail = Detail::kEverything);

  // Starts with an order, or with all that an earlier back-test left.
  void Place(const Pending& order) { pending_ = order; }
  void Resume(const Account::State& account, const Pending& order, bool under_way);

  // Returns the equity at the price at which this row fills orders.
  double Arrive(int row);
  // Fills the pending order. `equity` is that of the shared account, if there is one.
  void Settle(int row, const std::optional<double>& equity);
  // Takes the target that is decided at the row's close, and records the row. The `last` row
  // sells everything, and so does one that ruins a symbol's own account.
  void Decide(int row, double target, const Funds& funds, bool last);
  // Sells everything at the close of the last row that was recorded.
  void SellAll();

  const Account& account() const { return account_; }
  const Pending& pending() const { return pending_; }
  double equity() const { return equity_; }  // At the last close.
  const Track& track() const& { return track_; }
  Track track() && { return std::move(track_); }

 private:
  void Execute(double target, int decision_row, const Funds& funds);
  void Keep(const std::optional<Trade>& trade);

  Simulator simulator_;
  Account account_;
  Detail detail_;
  Pending pending_;
  Track track_;
  double equity_;
  bool under_way_ = false;  // Whether a bar has passed, so that time since then is charged for.
  int last_row_;
  double days_position_ = 0;  // Intraday: what the day's trade held.
  double days_weight_ = 0;
};

// The target position, given the row at whose close it is decided and the account at that time.
using Policy = absl::FunctionRef<double(int row, const Account& account)>;

// One symbol on an account of its own, which sells everything at the last close.
Track RunBacktest(const Simulator& simulator, Span span, Policy policy);

// log(equity / the equity before) at each row. A ruin counts as the loss of all but a millionth.
std::vector<double> LogChanges(const Curve& curve);

}  // namespace apex
