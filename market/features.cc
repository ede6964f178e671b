#include "market/features.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apex {
namespace {

// Sums of any trailing window, each in constant time.
class TrailingSums {
 public:
  explicit TrailingSums(const std::vector<double>& values) : totals_(values.size() + 1) {
    std::inclusive_scan(values.begin(), values.end(), totals_.begin() + 1);
  }
  double Over(int length, int last) const {
    return totals_[last + 1] - totals_[std::max(0, last + 1 - length)];
  }

 private:
  std::vector<double> totals_;
};

// 1 / the root mean square of the last `window` returns; 0 where prices stood still.
std::vector<double> InverseVolatility(const std::vector<double>& returns, int window) {
  std::vector<double> inverse(returns.size(), 1);
  if (window == 0) return inverse;
  std::ranges::transform(returns, inverse.begin(), [](double r) { return r * r; });
  const TrailingSums squares(inverse);
  for (int row = 0; row < std::ssize(returns); ++row) {
    const double sum = squares.Over(window, row);
    inverse[row] = sum > 1e-14 ? std::sqrt(window / sum) : 0;
  }
  return inverse;
}

void AddReturns(const Bars& rows, const Settings& settings, FeatureTable& table) {
  const std::vector<double> returns = LogReturns(rows);
  const int volatility_window = settings.features_volatility_window;
  const std::vector<double> inverse = InverseVolatility(returns, volatility_window);
  const TrailingSums sums(returns);
  const auto add = [&](std::string name, int horizon, int length) {
    FeatureColumn column{std::move(name), length, std::vector<float>(rows.size()), {}, horizon};
    for (int row = 0; row < rows.size(); ++row) {
      const double change = horizon == 1 ? returns[row] : sums.Over(horizon, row);
      column.values[row] = static_cast<float>(change * inverse[row]);
    }
    table.columns.push_back(std::move(column));
    table.first_row = std::max(table.first_row, std::max(horizon, volatility_window) + length - 1);
  };
  if (settings.features_window > 0) add("return", 1, settings.features_window);
  for (const int horizon : settings.features_horizons) {
    add(absl::StrCat("return_over_", horizon), horizon, 1);
  }
}

// (close - open) / open of the last `count` periods that are finished at each row's close.
void AddCandles(const char* name, int count, const Bars& periods, Time length,
                const std::vector<Time>& row_ends, FeatureTable& table) {
  FeatureColumn column{name, count, std::vector<float>(periods.size()), {}};
  for (int i = 0; i < periods.size(); ++i) {
    const bool sound = periods.open[i] > 0 && periods.close[i] > 0;
    column.values[i] = sound ? static_cast<float>(periods.close[i] / periods.open[i] - 1) : 0;
  }
  int finished = 0;
  for (const Time end : row_ends) {
    while (finished < periods.size() && periods.time[finished] + length <= end) ++finished;
    column.newest.push_back(finished - 1);
  }
  const auto first = std::ranges::lower_bound(column.newest, count - 1) - column.newest.begin();
  table.first_row = std::max(table.first_row, static_cast<int>(first));
  table.columns.push_back(std::move(column));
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

std::vector<double> LogReturns(const Bars& bars) {
  std::vector<double> returns(bars.size());
  for (int row = 1; row < bars.size(); ++row) {
    if (bars.close[row] <= 0 || bars.close[row - 1] <= 0) continue;
    returns[row] = std::log(bars.close[row] / bars.close[row - 1] *
                            (bars.adjustment[row] / bars.adjustment[row - 1]));
  }
  return returns;
}

void ResolveFeatureSettings(Time interval, Settings& settings) {
  const bool intraday = settings.market_style == Style::kIntraday;
  if (!settings.features_hours) settings.features_hours = intraday && interval <= kHour ? 8 : 0;
  if (!settings.features_days) settings.features_days = intraday ? 5 : 0;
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
  if (table.columns.empty()) return BadInput("the agent has nothing to see; set features.window");
  return table;
}

}  // namespace apex
