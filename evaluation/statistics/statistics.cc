#include "evaluation/statistics/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numbers>
#include <vector>

namespace apex {
namespace {

template <typename Function>
double MeanOf(std::span<const double> values, Function function) {
  double sum = 0;
  for (const double value : values) sum += function(value);
  return sum / static_cast<double>(values.size());
}

// Rounding leaves a constant series a spread near 1e-17, which is no spread.
double Ratio(double top, double spread) { return spread > 1e-14 ? top / spread : NAN; }

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

}  // namespace

double Mean(std::span<const double> values) {
  return MeanOf(values, [](double value) { return value; });
}

double StandardDeviation(std::span<const double> values) {
  if (values.size() < 2) return NAN;
  const double mean = Mean(values);
  const auto count = static_cast<double>(values.size());
  return std::sqrt(MeanOf(values, [&](double v) { return (v - mean) * (v - mean); }) * count /
                   (count - 1));
}

double NormalQuantile(double probability) {
  double low = -10;
  double high = 10;
  while (high - low > 1e-12) {
    const double middle = (low + high) / 2;
    (NormalCdf(middle) < probability ? low : high) = middle;
  }
  return low;
}

Correlation Correlate(std::span<const double> a, std::span<const double> b) {
  double count = 0;
  std::array<double, 5> sums{};
  auto& [of_a, of_b, of_aa, of_bb, of_ab] = sums;
  for (size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] + b[i])) continue;
    ++count;
    of_a += a[i];
    of_b += b[i];
    of_aa += a[i] * a[i];
    of_bb += b[i] * b[i];
    of_ab += a[i] * b[i];
  }
  const double spreads = std::sqrt((count * of_aa - of_a * of_a) * (count * of_bb - of_b * of_b));
  return {std::min(Ratio(count * of_ab - of_a * of_b, spreads), 1.0), count};
}

double Sharpe(std::span<const double> returns) {
  return Ratio(Mean(returns), StandardDeviation(returns));
}

double Sortino(std::span<const double> returns) {
  return Ratio(
      Mean(returns),
      std::sqrt(MeanOf(returns, [](double r) { return std::min(r, 0.0) * std::min(r, 0.0); })));
}

double MultiDqnSortino(std::span<const double> returns) {
  std::vector<double> losses;
  std::ranges::copy_if(returns, std::back_inserter(losses), [](double r) { return r < 0; });
  return Ratio(Mean(returns), StandardDeviation(losses));
}

SharpeEstimate EstimateSharpe(std::span<const double> returns) {
  const double mean = Mean(returns);
  const auto square = [&](double r) { return (r - mean) * (r - mean); };
  const double variance = MeanOf(returns, square);
  return {
      Sharpe(returns), static_cast<double>(returns.size()),
      MeanOf(returns, [&](double r) { return square(r) * (r - mean); }) / std::pow(variance, 1.5),
      MeanOf(returns, [&](double r) { return square(r) * square(r); }) / (variance * variance)};
}

double ProbabilisticSharpe(const SharpeEstimate& estimate, double benchmark) {
  const auto [sharpe, count, skew, kurtosis] = estimate;
  const double spread = std::sqrt(1 - skew * sharpe + (kurtosis - 1) / 4 * sharpe * sharpe);
  return NormalCdf((sharpe - benchmark) * std::sqrt(count - 1) / spread);
}

double DeflatedSharpe(const SharpeEstimate& estimate, int trials, double variance) {
  if (trials < 2) return ProbabilisticSharpe(estimate);
  const double best = (1 - std::numbers::egamma) * NormalQuantile(1 - 1.0 / trials) +
                      std::numbers::egamma * NormalQuantile(1 - 1 / (trials * std::numbers::e));
  return ProbabilisticSharpe(estimate, best * std::sqrt(variance));
}

}  // namespace apex
