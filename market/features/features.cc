#include "market/features/features.h"

#include <algorithm>
#include <cmath>

#include "market/checks/moves.h"
#include "market/features/activity.h"
#include "market/features/calendar.h"
#include "market/features/indicators.h"
#include "market/features/series.h"
#include "market/features/user_columns.h"

namespace apex {
namespace {

void AddReturns(const Bars& rows, const Settings& settings, FeatureTable& table) {
  const std::vector<double> returns = LogReturns(rows);
  const int volatility_window = settings.features_volatility_window;
  const std::vector<double> scales = PerVolatility(rows, volatility_window);
  const TrailingSums sums(returns);
  const auto add = [&](std::string name, int horizon, int length) {
    std::vector<double> values = scales;
    for (int row = 0; row < rows.size(); ++row) {
      values[row] *= horizon == 1 ? returns[row] : sums.Over(horizon, row);
    }
    AddColumn({std::move(name), length, {}, {}, horizon}, values,
              std::max(horizon, volatility_window), table);
  };
  if (settings.features_window > 0) add("return", 1, settings.features_window);
  for (const int horizon : settings.features_horizons) {
    add(absl::StrCat("return_over_", horizon), horizon, 1);
  }
}

// (close - open) / open of the last `count` periods that are finished at each row's close.
void AddCandles(const char* name, int count, const Bars& periods, Time length,
                const std::vector<Time>& row_ends, FeatureTable& table) {
  std::vector<float> values(periods.size());
  for (int i = 0; i < periods.size(); ++i) {
    const bool sound = periods.open[i] > 0 && periods.close[i] > 0;
    values[i] = sound ? static_cast<float>(periods.close[i] / periods.open[i] - 1) : 0;
  }
  std::vector<int32_t> newest;
  int finished = 0;
  for (const Time end : row_ends) {
    while (finished < periods.size() && periods.time[finished] + length <= end) ++finished;
    newest.push_back(finished - 1);
  }
  const auto first = std::ranges::lower_bound(newest, count - 1) - newest.begin();
  table.first_row = std::max(table.first_row, static_cast<int>(first));
  table.columns.push_back({name, count, std::move(values), std::move(newest)});
}

// When each row closes, on the trading clock: never after the next row has begun.
std::vector<Time> RowEnds(const Bars& rows, const TradingClock& clock, Style style) {
  std::vector<Time> ends(rows.size());
  Time next_start = std::numeric_limits<Time>::max();
  for (int row = rows.size() - 1; row >= 0; --row) {
    const Time time = rows.time[row];
    if (style == Style::kIntraday) {
      ends[row] = time + kDay;
    } else {
      ends[row] = std::min(clock.End(time), next_start);
      next_start = std::min(next_start, clock.Period(time, 1));
    }
  }
  return ends;
}

}  // namespace

std::optional<Bars> LiftAboveZero(const Bars& bars) {
  int first = 0;
  while (first < bars.size() &&
         std::min({bars.open[first], bars.low[first], bars.close[first]}) >= 0) {
    ++first;
  }
  if (first == bars.size()) return std::nullopt;
  const double usual =
      UsualMove(first, bars.size(), [&](int row) { return bars.close[row] - bars.close[row - 1]; });
  const double anchor = bars.close[std::max(0, first - 1)];
  const double level = first > 0 ? anchor : 1;
  const double points = std::isnan(usual) ? std::abs(anchor) : 100 * usual;  // A usual move is 1%.
  Bars lifted = bars;
  for (std::vector<double>* prices : {&lifted.open, &lifted.high, &lifted.low, &lifted.close}) {
    for (double& price : std::span(*prices).subspan(first)) {
      if (price != 0)
        price = level * std::exp(std::clamp((price - anchor) / points, -300.0, 300.0));
    }
  }
  return lifted;
}

std::vector<double> LogReturns(const Bars& bars) {
  std::vector<double> returns(bars.size());
  for (int row = 1; row < bars.size(); ++row) {
    if (bars.close[row] <= 0 || bars.close[row - 1] <= 0) continue;
    returns[row] = std::log(bars.close[row] / bars.close[row - 1] *
                            (bars.adjustment[row] / bars.adjustment[row - 1]));
  }
  return returns;
}

std::vector<double> PerVolatility(const Bars& bars, int window) {
  std::vector<double> scales(bars.size(), 1);
  if (window == 0) return scales;
  std::ranges::transform(Volatility(LogReturns(bars), window), scales.begin(),
                         [](double volatility) { return volatility > 0 ? 1 / volatility : 0; });
  return scales;
}

Settings WithoutFeatures(Settings settings) {
  settings.features_window = 1;
  settings.features_hours = settings.features_days = 0;
  settings.features_weeks = settings.features_range = settings.features_volume = 0;
  settings.features_horizons = settings.features_volatility = {};
  settings.features_indicators = settings.features_columns = {};
  settings.features_calendar = {};
  return settings;
}

absl::StatusOr<FeatureTable> ComputeFeatures(const Bars& file, const Bars& rows,
                                             const TradingClock& clock, const Settings& settings) {
  FeatureTable table;
  table.first_row = 1;
  AddReturns(rows, settings, table);

  struct Resolution {
    const char* name;
    Time length;
    int count;
  };
  for (const auto [name, length, count] :
       {Resolution{"hours", kHour, settings.features_hours.value_or(0)},
        Resolution{"days", kDay, settings.features_days.value_or(0)},
        Resolution{"weeks", kWeek, settings.features_weeks}}) {
    if (count == 0) continue;
    if (clock.interval() > length) {
      return BadInput("features.", name, " needs bars of ", FormatInterval(length),
                      " or less, and these are ", FormatInterval(clock.interval()),
                      " apart; use --set features.", name, "=0");
    }
    AddCandles(name, count, JoinBars(file, clock, length).bars, length,
               RowEnds(rows, clock, settings.market_style), table);
  }

  // Trading days are on the trading clock already.
  const bool days = settings.market_style == Style::kIntraday;
  std::vector<Time> starts = rows.time;
  if (!days) {
    for (Time& start : starts) start = clock.Start(start);
  }
  ABSL_RETURN_IF_ERROR(AddActivity(rows, settings, table));
  ABSL_RETURN_IF_ERROR(AddCalendar(starts, days ? kDay : clock.interval(), settings, table));
  ABSL_RETURN_IF_ERROR(AddIndicators(rows, settings, table));
  ABSL_RETURN_IF_ERROR(AddUserColumns(rows, starts, settings, table));
  if (table.columns.empty()) return BadInput("the agent has nothing to see; set features.window");
  return table;
}

}  // namespace apex
