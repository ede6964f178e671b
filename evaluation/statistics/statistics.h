// Statistics of a series of returns, per bar. An undefined value is NaN.
#pragma once

#include <span>

namespace apex {

double Mean(std::span<const double> values);
double StandardDeviation(std::span<const double> values);  // Over n - 1.

// The value below which a standard normal variable falls with this probability.
double NormalQuantile(double probability);

struct Correlation {
  double value;
  double count;  // Of the pairs without a NaN, which are those that it is taken over.
};
Correlation Correlate(std::span<const double> a, std::span<const double> b);

// mean / standard deviation
double Sharpe(std::span<const double> returns);

// mean / sqrt(mean(min(r, 0)^2)), where the second mean is over all returns.
double Sortino(std::span<const double> returns);

// The Multi-DQN paper's: mean / the standard deviation among the negative returns alone.
double MultiDqnSortino(std::span<const double> returns);

struct SharpeEstimate {
  double sharpe = 0;  // Per bar.
  double count = 0;
  double skew = 0;
  double kurtosis = 3;  // Not the excess.
};

SharpeEstimate EstimateSharpe(std::span<const double> returns);

// The probability that the true Sharpe ratio is above `benchmark` (Bailey and López de Prado).
double ProbabilisticSharpe(const SharpeEstimate& estimate, double benchmark = 0);

// The same, against the best that `trials` tries without skill would give, if their Sharpe ratios
// have this variance.
double DeflatedSharpe(const SharpeEstimate& estimate, int trials, double variance);

}  // namespace apex
