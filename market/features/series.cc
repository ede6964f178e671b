#include "market/features/series.h"

#include <cmath>
#include <numeric>

namespace apex {

Tape MakeTape(const Bars& bars) {
  Tape tape;
  const auto sound = std::ranges::find_if(bars.close, [](double close) { return close > 0; });
  double close = sound == bars.close.end() ? 1 : *sound;
  // TA-Lib takes tiny numbers for zero, so prices start near 100. A power of two rounds nothing,
  // and so keeps ties between them.
  const double unit = std::ldexp(1.0, 6 - std::ilogb(close));
  close *= unit;
  for (int row = 0; row < bars.size(); ++row) {
    const auto adjusted = [&](double price, double otherwise) {
      return price > 0 && bars.close[row] > 0 ? price * bars.adjustment[row] * unit : otherwise;
    };
    close = adjusted(bars.close[row], close);
    const double open = adjusted(bars.open[row], close);
    tape.close.push_back(close);
    tape.open.push_back(open);
    tape.high.push_back(std::max({adjusted(bars.high[row], close), open, close}));
    tape.low.push_back(std::min({adjusted(bars.low[row], close), open, close}));
    tape.volume.push_back(std::max(0.0, bars.volume[row]) / bars.adjustment[row]);
  }
  return tape;
}

absl::Status CheckNeeds(const Bars& bars, Needs needs, std::string_view feature) {
  const auto lacks = [](const std::vector<double>& column) {
    return std::ranges::none_of(column, [](double value) { return value > 0; });
  };
  const auto refuse = [&](std::string_view what, std::string_view role) {
    return BadInput(feature, " needs ", what, ", and the price file has none; leave it out, or ",
                    "name the column with --set data.columns=", role, "=NAME");
  };
  if (needs.range && lacks(bars.high)) return refuse("highs", "high");
  if (needs.range && lacks(bars.low)) return refuse("lows", "low");
  if (needs.open && lacks(bars.open)) return refuse("opens", "open");
  if (needs.volume && lacks(bars.volume)) return refuse("volumes", "volume");
  return absl::OkStatus();
}

TrailingSums::TrailingSums(const std::vector<double>& values) : totals_(values.size() + 1) {
  std::inclusive_scan(values.begin(), values.end(), totals_.begin() + 1);
}

std::vector<double> Volatility(const std::vector<double>& returns, int window) {
  std::vector<double> volatility(returns.size());
  std::ranges::transform(returns, volatility.begin(), [](double r) { return r * r; });
  const TrailingSums squares(volatility);
  for (int row = 0; row < std::ssize(returns); ++row) {
    const double sum = squares.Over(window, row);
    volatility[row] = sum > 1e-14 ? std::sqrt(sum / window) : 0;
  }
  return volatility;
}

std::vector<double> MeanVolume(const Tape& tape) {
  const TrailingSums sums(tape.volume);
  std::vector<double> means(tape.size());
  for (int row = 0; row < tape.size(); ++row) {
    means[row] = sums.Over(kVolumeWindow, row) / kVolumeWindow;
  }
  return means;
}

void AddColumn(FeatureColumn column, const std::vector<double>& values, int first,
               FeatureTable& table) {
  constexpr double kLargest = 1e30;  // A difference of two such floats is still finite.
  std::vector<float> floats(values.size());
  std::ranges::transform(values, floats.begin(), [=](double value) {
    return std::isfinite(value) ? static_cast<float>(std::clamp(value, -kLargest, kLargest)) : 0;
  });
  column.values = std::move(floats);
  table.first_row = std::max(table.first_row, first + column.length - 1);
  table.columns.push_back(std::move(column));
}

}  // namespace apex
