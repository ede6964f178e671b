#include "evaluation/statistics/significance.h"

#include <cmath>
#include <vector>

#include "common/random.h"
#include "evaluation/statistics/statistics.h"

namespace apex {
namespace {

size_t BlockLength(size_t count) { return static_cast<size_t>(std::ceil(std::cbrt(count))); }

// Exceeded with the probability `tail`. It is within 0.5% of Student's from 15 degrees of freedom.
double StudentQuantile(double tail, double freedom) {
  const double z = NormalQuantile(tail);
  return std::sqrt(freedom * std::expm1(z * z / (freedom - 0.5)));
}

}  // namespace

Interval IntervalForMean(std::span<const double> values, double tail, double luck) {
  const size_t count = values.size();
  const size_t block = BlockLength(count);
  const double mean = Mean(values);
  double sum = 0;  // Of one block, as it slides round the series.
  for (size_t i = 0; i < block; ++i) sum += values[i] - mean;
  double squares = 0;
  for (size_t first = 0; first < count; ++first) {
    squares += sum * sum;
    sum += values[(first + block) % count] - values[first];
  }
  const double error =
      std::sqrt(squares / static_cast<double>(count * block * (count - block)) + luck);
  // Overlapping blocks give 1.5 times the degrees of freedom of separate blocks.
  const double freedom = 1.5 * static_cast<double>(count) / static_cast<double>(block) - 1;
  const double reach = StudentQuantile(tail, freedom) * error;
  return {mean - reach, mean + reach};
}

double RandomTimingPValue(std::span<const double> gains) {
  const size_t block = BlockLength(gains.size());
  std::vector<double> blocks((gains.size() + block - 1) / block);
  for (size_t i = 0; i < gains.size(); ++i) blocks[i / block] += gains[i];

  constexpr double kRounding = 1e-12;
  constexpr size_t kCoinsPerNumber = 64;
  Random random(Purpose::kBootstrap, {});
  int as_good = 1;
  for (int draw = 1; draw < kRandomTimings; ++draw) {
    double opposed = 0;  // A draw does as well if the blocks that it opposes gained nothing.
    uint64_t coins = 0;
    for (size_t i = 0; i < blocks.size(); ++i) {
      coins = i % kCoinsPerNumber == 0 ? random() : coins >> 1;
      opposed += static_cast<double>(coins & 1) * blocks[i];
    }
    as_good += opposed <= kRounding ? 1 : 0;
  }
  return static_cast<double>(as_good) / kRandomTimings;
}

}  // namespace apex
