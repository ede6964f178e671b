#include "evaluation/statistics/picking.h"

#include <algorithm>

#include "evaluation/statistics/statistics.h"

namespace apex {
namespace {

// Takes out of `gains` the part that moves with the market, and its mean with it.
void Hedge(const std::vector<double>& market, std::vector<double>& gains) {
  const double mean = Mean(market);
  double covariance = 0;
  double variance = 0;
  for (size_t date = 0; date < gains.size(); ++date) {
    covariance += gains[date] * (market[date] - mean);
    variance += (market[date] - mean) * (market[date] - mean);
  }
  if (variance == 0) return;
  for (size_t date = 0; date < gains.size(); ++date)
    gains[date] -= covariance / variance * market[date];
}

}  // namespace

Picking MeasurePicking(std::span<const DatedDecisions> symbols) {
  size_t dates = 0;
  for (const DatedDecisions& symbol : symbols)
    dates = std::max<size_t>(dates, symbol.dates.back() + 1);

  std::vector<std::vector<double>> usual;
  std::vector<double> counts(dates);
  std::vector<double> mean_usual(dates);
  std::vector<double> market(dates);
  for (const auto& [decisions, own_dates] : symbols) {
    std::vector<double>& own = usual.emplace_back(TimingBets(*decisions, 0));
    for (int i = 0; i < decisions->size(); ++i) {
      const int date = own_dates[i];
      own[i] = decisions->weight[i] - own[i];
      const double share = 1 / ++counts[date];
      mean_usual[date] += share * (own[i] - mean_usual[date]);
      market[date] += share * (decisions->long_return[i] - market[date]);
    }
  }

  // The drifts' variance is that of the symbols' mean returns, less what noise puts into those.
  Picking picking{.gains = std::vector<double>(dates)};
  double excess_spread = 0;
  double bars = 0;
  double squared_tilts = 0;
  for (size_t symbol = 0; const auto& [decisions, own_dates] : symbols) {
    double tilts = 0;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < decisions->size(); ++i) {
      const int date = own_dates[i];
      const double tilt = usual[symbol][i] - mean_usual[date];
      const double lead = decisions->long_return[i] - market[date];
      picking.gains[date] += tilt * lead;
      tilts += tilt;
      sum += lead;
      squares += lead * lead;
    }
    excess_spread += (sum * sum - squares) / decisions->size();
    bars += decisions->size();
    squared_tilts += tilts * tilts;
    ++symbol;
  }
  const auto count = static_cast<double>(symbols.size());
  picking.luck = std::max(excess_spread, 0.0) / bars * count / (count - 1) * squared_tilts;
  Hedge(market, picking.gains);
  return picking;
}

}  // namespace apex
