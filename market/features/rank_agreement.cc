#include "market/features/rank_agreement.h"

#include <algorithm>
#include <cmath>

#include "common/random.h"

namespace apex {
namespace {

constexpr int kBlock = 32;

struct Moments {
  double count = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;

  Moments operator-(const Moments& other) const {
    return {count - other.count, x - other.x,   y - other.y,
            xx - other.xx,       yy - other.yy, xy - other.xy};
  }

  double Correlation() const {
    const double x_spread = xx - x * x / count;
    const double y_spread = yy - y * y / count;
    if (std::min(x_spread, y_spread) < 1e-7 * count) return 0;
    return (xy - x * y / count) / std::sqrt(x_spread * y_spread);
  }
};

// The moments of everything before each block's start, and then of the whole.
std::vector<Moments> RunningMoments(std::span<const float> x, std::span<const float> y) {
  std::vector<Moments> totals(1);
  Moments sum;
  for (size_t begin = 0; begin < x.size(); begin += kBlock) {
    for (size_t i = begin; i < std::min(x.size(), begin + kBlock); ++i) {
      const double a = x[i];
      const double b = y[i];
      sum = {sum.count + 1, sum.x + a, sum.y + b, sum.xx + a * a, sum.yy + b * b, sum.xy + a * b};
    }
    totals.push_back(sum);
  }
  return totals;
}

// The covariance, in standard errors of its own terms. One shared outlier can raise a correlation
// to 1, but adds at most 1 to this.
double Evidence(std::span<const float> x, std::span<const float> y, Span span, const Moments& sum) {
  double squares = 0;
  for (int i = span.begin; i < span.end; ++i) {
    squares += std::pow((x[i] - sum.x / sum.count) * (y[i] - sum.y / sum.count), 2);
  }
  return std::abs(sum.xy - sum.x * sum.y / sum.count) / std::sqrt(squares);
}

}  // namespace

std::vector<float> Ranks(const std::vector<double>& values) {
  constexpr int kSample = 2048;
  const auto size = static_cast<int>(values.size());
  // At random places, because a fixed stride could keep meeting one hour or weekday.
  Random random(Purpose::kSynth, {});
  std::vector<double> sample;
  for (int i = 0; i < std::min(size, kSample); ++i) {
    const double value = values[size <= kSample ? i : random.Below(size)];
    if (!std::isnan(value)) sample.push_back(value);
  }
  std::ranges::sort(sample);
  std::vector<float> ranks(size);
  for (int i = 0; i < size && !sample.empty(); ++i) {
    if (std::isnan(values[i])) continue;
    const auto ties = std::ranges::equal_range(sample, values[i]);
    const auto below = ties.begin() - sample.begin();
    ranks[i] =
        static_cast<float>(2 * below + std::ssize(ties)) / static_cast<float>(sample.size()) - 1;
  }
  return ranks;
}

std::optional<Agreement> FindAgreement(std::span<const float> x, std::span<const float> y,
                                       double limit, double overlap) {
  // Standard errors: above the limit, so that an honest series near it passes; and above 0, where
  // a column is put to about a thousand such tests.
  constexpr double kAboveLimit = 2;
  constexpr double kAboveChance = 5;
  const std::vector<Moments> totals = RunningMoments(x, y);
  const int blocks = static_cast<int>(totals.size()) - 1;
  // Stretches halve in length, and each overlaps the next by half.
  for (int length = blocks; length >= std::min(blocks, 2) && length > 0; length /= 2) {
    const int step = std::max(1, length / 2);
    // The square of what the best of so many stretches gains by luck.
    const double luck = 2 * std::log(1.0 + static_cast<double>(blocks - length) / step);
    const double independent = length * kBlock / overlap;
    const double bar =
        std::tanh(std::atanh(limit) + (kAboveLimit + std::sqrt(luck)) / std::sqrt(independent));
    for (int next = 0; next < blocks - length + step; next += step) {
      const int first = std::min(next, blocks - length);
      const Moments sum = totals[first + length] - totals[first];
      const Span span{first * kBlock, static_cast<int>(totals[first + length].count)};
      const double correlation = sum.Correlation();
      if (std::abs(correlation) > bar &&
          Evidence(x, y, span, sum) > std::sqrt(overlap * (kAboveChance * kAboveChance + luck))) {
        return Agreement{span, correlation};
      }
    }
  }
  return std::nullopt;
}

}  // namespace apex
