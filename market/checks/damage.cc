#include "market/checks/damage.h"

#include <algorithm>

#include "market/checks/filled_bars.h"
#include "market/checks/live_quotes.h"
#include "market/checks/wrong_times.h"

namespace apex {
namespace {

struct Check {
  std::optional<int> (*find)(const RawSeries&);
  Damage kind;
  std::string_view cause;
};

constexpr std::array<Check, 4> kChecks = {{
    {[](const RawSeries& series) { return FindSwappedDate(series.bars); }, Damage::kDates,
     "this year's prices run on only if such dates are read the other way round, so a spreadsheet "
     "or a script has swapped days and months. Download the file again"},
    {[](const RawSeries& series) { return FindAfternoonBeforeMorning(series.bars); },
     Damage::kDates,
     "the hours run from 1 to 12, so afternoons would come before mornings. Save the times with AM "
     "and PM, or on a 24-hour clock"},
    {[](const RawSeries& series) { return FindInterpolatedBar(series.bars); },
     Damage::kInterpolated,
     "weekends lie on the line from Friday's price to Monday's, so they were interpolated and give "
     "Monday away. Use the file from before it was filled"},
    {[](const RawSeries& series) { return FindMisdatedBar(series.lines, series.bars.close); },
     Damage::kDates,
     "the dates turn back while the prices run on, so some dates are wrong. Download the file "
     "again"},
}};

void Drop(const std::vector<int>& rows, std::string_view what, RawSeries& series) {
  for (const int row : rows) series.bars.Note(what, series.bars.time[row]);
  series.Erase(rows);
}

void CheckSigns(RawSeries& series, const Settings& settings) {
  Bars& bars = series.bars;
  std::vector<int> negative;
  for (int row = 0; row < bars.size(); ++row) {
    const auto fault = [&](std::string_view cause) {
      bars.faults.push_back(
          {bars.time[row], absl::StrCat("line ", series.lines[row], ": ", cause)});
    };
    if (std::min({bars.close[row], bars.open[row], bars.high[row], bars.low[row]}) < 0) {
      if (settings.market_point_value > 0) continue;
      if (Accepts(settings, Damage::kNegative)) {
        negative.push_back(row);
        continue;
      }
      fault(
          "a price is negative, so returns have no meaning there. For a future, set "
          "market.point_value. Otherwise use prices that are adjusted by ratio, or other dates; "
          "--set data.accept=negative drops such bars");
    } else if (!series.adjusted.empty() && series.adjusted[row] < 0) {
      fault(
          "the adjusted close is negative or infinite. Use other dates, or the quoted prices with "
          "--set data.adjust=false");
    }
  }
  Drop(negative, "negative bars dropped", series);
}

// Orders fill at the open, and nobody traded at one that lies far outside the bar's range. Nearer
// to it, the range may be what is wrong, and dropping opens would pick out the days that moved.
int DropImpossibleOpens(Bars& bars) {
  constexpr double kSlack = 1.2;
  int count = 0;
  for (int row = 0; row < bars.size(); ++row) {
    const auto outside = [&](double price) { return bars.OutsideRange(row, price, kSlack); };
    if (!outside(bars.open[row]) || outside(bars.close[row])) continue;
    bars.open[row] = 0;
    bars.Note("opens far outside their bar's range, taken as missing", bars.time[row]);
    ++count;
  }
  return count;
}

}  // namespace

absl::Status CheckDamage(RawSeries& series, const Settings& settings, DroppedRows& dropped) {
  Bars& bars = series.bars;
  CheckSigns(series, settings);
  dropped.impossible_opens += DropImpossibleOpens(bars);
  const std::vector<int> copies = FindCopiedBars(bars);
  dropped.copied += static_cast<int>(copies.size());
  Drop(copies, "copied bars dropped", series);

  // If times repeat throughout, the file holds several symbols, and the faults already say so.
  if (10 * std::ssize(bars.faults) > bars.size()) return absl::OkStatus();
  for (const auto& [find, kind, cause] : kChecks) {
    const std::optional<int> row = Accepts(settings, kind) ? std::nullopt : find(series);
    if (!row) continue;
    return BadInput("line ", series.lines[*row], ", at ", bars.Label(*row), ": ", cause,
                    ". If the file is right as it is, use --set data.accept=", NameOf(kind));
  }
  Drop(FindLiveQuotes(bars), "live quotes dropped", series);
  return absl::OkStatus();
}

}  // namespace apex
