#include "market/reader/filled_bars.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace apex {
namespace {

constexpr int kFriday = 4;
constexpr int kSaturday = 5;
constexpr int kSunday = 6;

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
bool Repeats(const Bars& bars, int a, int b) {
  return bars.close[a] == bars.close[b] && bars.open[a] == bars.open[b] &&
         bars.high[a] == bars.high[b] && bars.low[a] == bars.low[b] &&
         (bars.volume[a] == bars.volume[b] || bars.volume[a] == 0 || bars.volume[b] == 0);
}

bool HasRange(const Bars& bars, int row) {
  return bars.high[row] != bars.low[row] ||
         (bars.open[row] > 0 && bars.open[row] != bars.close[row]);
}

// Whether there are hours of the week in which bars seldom repeat. A pegged price repeats in all.
bool HasOpeningHours(const Bars& bars) {
  std::array<Tally, kWeek / kHour> hours;
  for (int row = 1; row < bars.size(); ++row) {
    const Time time = bars.time[row];
    hours[(time - FloorTo(time, kWeek)) / kHour].Add(Repeats(bars, row, row - 1));
  }
  constexpr double kSeldom = 0.1;
  int open = 0;
  for (const Tally& hour : hours) open += hour.Share() < kSeldom ? hour.bars : 0;
  return open > kSeldom * bars.size();
}

bool WasFilled(const Bars& bars) {
  int copies = 0;
  int echoes = 0;  // Repeats of the bar before last, which only chance makes.
  for (int row = 1; row < bars.size(); ++row) {
    if (Repeats(bars, row, row - 1)) {
      copies += HasRange(bars, row) ? 1 : 0;
    } else if (row > 1 && Repeats(bars, row, row - 2)) {
      echoes += HasRange(bars, row) ? 1 : 0;
    }
  }
  constexpr int kFewestCopies = 5;
  constexpr int kMostBarsPerCopy = 100;  // Holidays alone are one bar in thirty.
  constexpr int kCopiesPerEcho = 10;
  return copies >= kFewestCopies && copies >= bars.size() / kMostBarsPerCopy &&
         copies / kCopiesPerEcho >= echoes && HasOpeningHours(bars);
}

// Whether the real bar ends each run of repeats. It is on a weekday, if the bars are days.
// Otherwise the night's gap in price lies at the other end of the run.
bool FilledBackwards(const Bars& bars, const std::vector<int>& repeats) {
  const auto weekend = [&](int row) { return Weekday(bars.time[row]) >= kSaturday ? 1 : 0; };
  const auto gap = [&](int row) {
    const bool known = row > 0 && row < bars.size() && !Repeats(bars, row, row - 1);
    return known ? std::abs(bars.open[row] - bars.close[row - 1]) : 0;
  };
  const bool daily = IsDailyOrLonger(TypicalInterval(bars, bars.all()));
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
  if (!WasFilled(bars)) return copies;
  for (int row = 1; row < bars.size(); ++row) {
    if (Repeats(bars, row, row - 1) && (!copies.empty() || HasRange(bars, row)))
      copies.push_back(row);
  }
  if (FilledBackwards(bars, copies)) {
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
  // Interest that accrues puts Saturday on the line too, but neither of the days beside it.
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
