#include "market/checks/filled_bars.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace apex {
namespace {

struct Tally {
  int bars = 0;
  int hits = 0;

  void Add(bool hit) {
    ++bars;
    hits += hit ? 1 : 0;
  }
  double Share() const { return bars == 0 ? 0 : static_cast<double>(hits) / bars; }
};

// Some scripts give a filled bar no volume.
bool AreAlike(const Bars& bars, int a, int b) {
  return bars.close[a] == bars.close[b] && bars.open[a] == bars.open[b] &&
         bars.high[a] == bars.high[b] && bars.low[a] == bars.low[b] &&
         (bars.volume[a] == bars.volume[b] || bars.volume[a] == 0 || bars.volume[b] == 0);
}

bool HasRange(const Bars& bars, int row) {
  return bars.high[row] != bars.low[row] ||
         (bars.open[row] > 0 && bars.open[row] != bars.close[row]);
}

// Goes through the bars in order, so that rows which are added later cannot change what it found.
class FillWatch {
 public:
  void Add(const Bars& bars, int row) {
    const bool repeats = AreAlike(bars, row, row - 1);
    const Time time = bars.time[row];
    hours_[(time - FloorTo(time, kWeek)) / kHour].Add(repeats);
    rows_ = row + 1;
    if (repeats && HasRange(bars, row)) copies_.push_back(row);
    if (!repeats && row > 1 && AreAlike(bars, row, row - 2) && HasRange(bars, row)) ++echoes_;
  }

  bool FilledSince(int row) const {
    constexpr int kFewestCopies = 5;
    constexpr int kMostBarsPerCopy = 100;  // Holidays alone are one bar in thirty.
    constexpr int kCopiesPerEcho = 10;
    const auto recent = copies_.end() - std::ranges::lower_bound(copies_, row);
    return recent >= std::max(kFewestCopies, (rows_ - row) / kMostBarsPerCopy) &&
           std::ssize(copies_) / kCopiesPerEcho >= echoes_ && HasOpeningHours();
  }

  // The repeats so far, of bars with a range.
  const std::vector<int>& copies() const { return copies_; }

 private:
  // Whether there are hours of the week in which bars seldom repeat. A pegged price repeats in all.
  bool HasOpeningHours() const {
    constexpr double kSeldom = 0.1;
    int open = 0;
    for (const Tally& hour : hours_) open += hour.Share() < kSeldom ? hour.bars : 0;
    return open > kSeldom * rows_;
  }

  std::array<Tally, kWeek / kHour> hours_;
  std::vector<int> copies_;
  int echoes_ = 0;  // Repeats of the bar before last, which only chance makes.
  int rows_ = 0;
};

// Whether the real bar is the last of each run of copies, as after a backward fill. Among daily
// bars the real one is on a weekday. Among shorter bars, the overnight gap in price shows at the
// other end of the run.
bool FilledBackwards(const Bars& bars, const std::vector<int>& repeats) {
  const auto weekend = [&](int row) { return Weekday(bars.time[row]) >= kSaturday ? 1 : 0; };
  const auto gap = [&](int row) {
    const bool known = row > 0 && row < bars.size() && !AreAlike(bars, row, row - 1);
    return known ? std::abs(bars.open[row] - bars.close[row - 1]) : 0;
  };
  const bool daily = IsDailyOrLonger(TypicalInterval(bars, {0, repeats.back() + 1}));
  constexpr double kClearly = 2;  // Filling forwards is the usual way.
  double lead = 0;
  for (const int row : repeats) {
    lead += daily ? weekend(row - 1) - weekend(row) : gap(row - 1) - kClearly * gap(row + 1);
  }
  return lead > 0;
}

}  // namespace

std::vector<int> FindCopiedBars(const Bars& bars) {
  std::vector<int> copies;
  if (bars.size() == 0) return copies;
  // The first year is judged as a whole, and each later bar by those up to it.
  const int first_year = bars.RowAt(bars.time.front() + 366 * kDay);
  FillWatch watch;
  std::optional<int> first;
  for (int row = 1; row < bars.size() && !first; ++row) {
    watch.Add(bars, row);
    if (row + 1 == first_year && !watch.copies().empty()) {
      if (watch.FilledSince(0)) first = watch.copies().front();
    } else if (row >= first_year && !watch.copies().empty() && watch.copies().back() == row) {
      constexpr int kRecentRows = 500;
      if (watch.FilledSince(std::max(0, row - kRecentRows))) first = row;
    }
  }
  if (!first) return copies;
  for (int row = *first; row < bars.size(); ++row) {
    if (AreAlike(bars, row, row - 1)) copies.push_back(row);
  }
  if (FilledBackwards(bars, watch.copies())) {
    for (int& row : copies) --row;
  }
  return copies;
}

std::optional<int> FindInterpolatedBar(const Bars& bars) {
  constexpr double kRounding = 0.1;  // Of the way between the neighbours. Chance puts 6% within it.
  std::array<Tally, kSunday + 1> days;
  Tally midweek;
  std::optional<int> first;
  for (int row = 1; row + 1 < bars.size(); row += bars.all().SampleStep()) {
    const double before = bars.close[row] - bars.close[row - 1];
    const double after = bars.close[row + 1] - bars.close[row];
    if (before == 0 && after == 0) continue;
    const int day = Weekday(bars.time[row]);
    const bool on_line = std::abs(after - before) <= kRounding * std::abs(after + before);
    (day < kFriday ? midweek : days[day]).Add(on_line);
    if (on_line && day == kSaturday && !first) first = row;
  }
  // A price that accrues interest puts Saturday on the line as well, but not Friday or Sunday, so
  // one of those must agree.
  const double weekend =
      std::min(days[kSaturday].Share(), std::max(days[kFriday].Share(), days[kSunday].Share()));
  constexpr int kFewestBars = 10;
  constexpr double kMost = 0.7;
  if (weekend <= kMost || std::min(days[kSaturday].hits, midweek.bars) < kFewestBars)
    return std::nullopt;
  // Between shorter bars the nights are filled too, and they are most of a weekday.
  const double lead = IsDailyOrLonger(TypicalInterval(bars, bars.all())) ? 0.6 : 0.2;
  return weekend > midweek.Share() + lead ? first : std::nullopt;
}

}  // namespace apex
