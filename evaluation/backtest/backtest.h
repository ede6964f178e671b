// Runs a policy through the simulator, bar by bar, and keeps the record.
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

// One account's record. Both columns have an entry for each row.
struct Track : Curve {
  std::vector<int8_t> target;    // Decided at the row's close.
  std::vector<int8_t> position;  // Swing: held at the row's close. Intraday: held during its day.
  std::vector<Trade> trades;
};

using Tracks = std::vector<const Track*>;

// The target position, given the row at whose close it is decided and the account at that time.
using Policy = absl::FunctionRef<int(int row, const Account& account)>;

// A swing account starts flat, first decides at the first row's close, and sells everything at the
// last. An intraday account trades every day of the span, each decided at the close before it.
class Backtest {
 public:
  // What `simulator` refers to must outlive the back-test.
  Backtest(const Simulator& simulator, Span span);

  // Goes on to just before row `end`. Policies may take turns, and the position is carried across.
  void Advance(int end, Policy policy);

  const Track& track() const& { return track_; }
  Track track() && { return std::move(track_); }

 private:
  int Execute(int target, int decision_row);
  void SwingBar(int row, Policy policy);
  void IntradayBar(int row, Policy policy);

  Simulator simulator_;
  Account account_;
  Track track_;
};

Track RunBacktest(const Simulator& simulator, Span span, Policy policy);

// log(equity / the equity before) at each row. A ruin counts as the loss of all but a millionth.
std::vector<double> LogChanges(const Track& track);

}  // namespace apex
