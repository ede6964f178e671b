#include "market/features/activity.h"

#include <cmath>

#include "market/features/features.h"
#include "market/features/series.h"

namespace apex {
namespace {

void AddVolatility(const Bars& rows, int window, FeatureTable& table) {
  constexpr double kFloor = 1e-5;  // Keeps the log finite where prices stood still.
  std::vector<double> values = Volatility(LogReturns(rows), window);
  for (double& value : values) value = std::log(value + kFloor);
  AddColumn({absl::StrCat("volatility_over_", window), 1, {}, {}, window, true}, values, window,
            table);
}

void AddRange(const Bars& rows, const Settings& settings, FeatureTable& table) {
  const Tape tape = MakeTape(rows);
  const int window = settings.features_volatility_window;
  std::vector<double> ranges = PerVolatility(rows, window);
  std::vector<double> places(tape.size());
  for (int row = 0; row < tape.size(); ++row) {
    const double high = tape.high[row];
    const double low = tape.low[row];
    ranges[row] *= std::log(high / low);
    places[row] = high > low ? 2 * (tape.close[row] - low) / (high - low) - 1 : 0;
  }
  AddColumn({"range", settings.features_range, {}, {}, 1, true}, ranges, window, table);
  AddColumn({"close_in_range", settings.features_range, {}, {}}, places, 0, table);
}

void AddVolume(const Bars& rows, int length, FeatureTable& table) {
  const Tape tape = MakeTape(rows);
  std::vector<double> values = MeanVolume(tape);
  for (int row = 0; row < tape.size(); ++row) {
    values[row] = std::log1p(values[row] > 0 ? tape.volume[row] / values[row] : 1);
  }
  AddColumn({"volume", length, {}, {}, 1, true}, values, kVolumeWindow - 1, table);
}

}  // namespace

absl::Status AddActivity(const Bars& rows, const Settings& settings, FeatureTable& table) {
  for (const int window : settings.features_volatility) AddVolatility(rows, window, table);
  if (settings.features_range > 0) {
    ABSL_RETURN_IF_ERROR(CheckNeeds(rows, {.range = true}, "features.range"));
    AddRange(rows, settings, table);
  }
  if (settings.features_volume > 0) {
    ABSL_RETURN_IF_ERROR(CheckNeeds(rows, {.volume = true}, "features.volume"));
    AddVolume(rows, settings.features_volume, table);
  }
  return absl::OkStatus();
}

}  // namespace apex
