#include "evaluation/positions/foresight.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_format.h"
#include "evaluation/positions/look_ahead.h"
#include "market/parallel.h"

namespace apex {
namespace {

// The move from the close `from` bars after a decision to the close `to` bars after it.
struct Horizon {
  int from;
  int to;
};

// The farthest come first, because the shift that is advised has to cover them.
constexpr auto kHorizons =
    std::to_array<Horizon>({{4, 5}, {3, 4}, {2, 3}, {1, 2}, {0, 1}, {0, 63}, {0, 21}, {0, 5}});

struct Finding {
  LookAhead record;
  std::string whose;  // In words.
};

// Calls visit(date, change, move) for the changes of one market's targets.
void VisitChanges(const Bars& bars, Span rows, const std::vector<int>& dates,
                  const std::vector<double>& targets, Horizon horizon, auto visit) {
  for (int row = std::max(rows.begin, 1); row < std::min(rows.end, bars.size() - horizon.to);
       ++row) {
    const double change = targets[row] - targets[row - 1];
    if (change == 0) continue;
    const double from = bars.AdjustedClose(row + horizon.from);
    visit(dates[row - rows.begin], change,
          (bars.AdjustedClose(row + horizon.to) - from) / std::abs(from));
  }
}

// Changes that are closer together than their moves are long share those moves, and so do symbols
// on one date. Each such stretch of dates counts as one change, of which a share is right.
class Score {
 public:
  Score(int dates, Horizon horizon)
      : length_(horizon.to - horizon.from), counts_(dates / length_ + 1) {}

  void Add(int date, double along) {
    auto& [changes, right] = counts_[date / length_];
    changes += along != 0 ? 1 : 0;
    right += along > 0 ? 1 : 0;
  }

  LookAhead Record() const {
    LookAhead record;
    for (const auto& [changes, right] : counts_) {
      if (changes == 0) continue;
      record.changes += 1;
      record.right += static_cast<double>(right) / changes;
    }
    return record;
  }

 private:
  int length_;
  std::vector<std::pair<int, int>> counts_;
};

Finding Examine(const Universe& universe, Span dates, const std::vector<std::vector<int>>& dates_of,
                const std::vector<std::vector<double>>& targets, Horizon horizon) {
  // A real edge adds up over many bars, so it takes a far better record there to show a leak.
  const double limit = universe.settings().features_leak_limit;
  const double skill =
      horizon.to - horizon.from == 1 ? (1 + limit) / 2 : std::max(0.9, (1 + limit) / 2);
  const size_t count = universe.markets.size();
  const auto visit = [&](size_t i, auto take) {
    const Market& market = universe.markets[i];
    VisitChanges(market.bars, universe.RowsOn(market, dates, 0), dates_of[i], targets[i], horizon,
                 take);
  };

  Finding worst;
  const auto consider = [&](const Score& score, std::string whose, bool may_doubt) {
    LookAhead record = score.Record();
    record.rows = horizon.to;
    record.strength =
        StrengthOf(record, skill, static_cast<double>(kHorizons.size() * (count + 2)));
    const bool counts =
        record.strength == LookAhead::Strength::kCertain || (may_doubt && horizon.from == 0);
    if (counts && record.strength > worst.record.strength) worst = {record, std::move(whose)};
  };

  Score together(dates.size(), horizon);
  std::vector<std::pair<double, int>> means(dates.size());  // Of the moves of symbols that change.
  for (size_t i = 0; i < count; ++i) {
    Score own(count > 1 ? dates.size() : 0, horizon);
    visit(i, [&](int date, double change, double move) {
      together.Add(date, change * move);
      if (count == 1) return;
      own.Add(date, change * move);
      auto& [mean, movers] = means[date];
      mean += (move - mean) / ++movers;
    });
    consider(own, absl::StrCat("those in ", universe.markets[i].bars.symbol, " foresee its move"),
             false);
  }
  consider(together, "they foresee the move", true);

  Score relative(dates.size(), horizon);
  for (size_t i = 0; count > 1 && i < count; ++i) {
    visit(i, [&](int date, double change, double move) {
      relative.Add(date, change * (move - means[date].first));
    });
  }
  consider(relative, "they foresee which symbols will lead", true);

  if (worst.whose.empty()) return worst;
  std::string when = absl::StrCat("over the next ", horizon.to, " bars");
  if (horizon.to - horizon.from == 1)
    when = horizon.to == 1 ? "on the next bar" : absl::StrCat(horizon.to, " bars on");
  absl::StrAppendFormat(&worst.whose, " %s in %.0f%% of their changes", when,
                        100 * worst.record.right / worst.record.changes);
  return worst;
}

}  // namespace

absl::StatusOr<std::string> CheckForesight(const Universe& universe, Span dates,
                                           const std::vector<std::vector<double>>& targets) {
  std::vector<std::vector<int>> dates_of;
  size_t rows = 0;
  for (const Market& market : universe.markets) {
    rows +=
        dates_of
            .emplace_back(universe.DatesOf(market, universe.RowsOn(market, dates, 0), dates.begin))
            .size();
  }
  std::array<Finding, kHorizons.size()> findings;
  ForEachTask(kHorizons.size(), rows > kRowsPerTask, [&](int i) {
    findings[i] = Examine(universe, dates, dates_of, targets, kHorizons[i]);
  });

  const Finding& worst = *std::ranges::max_element(
      findings, {}, [](const Finding& each) { return each.record.strength; });
  if (worst.record.strength == LookAhead::Strength::kNone) return "";
  if (worst.record.strength == LookAhead::Strength::kLikely)
    return "the positions may look ahead: " + worst.whose;
  return BadInput(
      "the positions look ahead: ", worst.whose,
      ". A row may use prices up to its own time's close, and no later ones. Shift the positions ",
      worst.record.rows, worst.record.rows == 1 ? " bar" : " bars", " later, as with shift(",
      worst.record.rows,
      ") in pandas. If they really were known by then, use --set features.leak_limit=1");
}

}  // namespace apex
