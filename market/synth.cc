#include "market/synth.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <numeric>
#include <random>

#include "common/random.h"

namespace apex {
namespace {

constexpr int kSlowBars = 50;

double Sign(double value) { return value > 0 ? 1 : -1; }

// The next return's expected value, given the earlier ones, all in volatilities.
double Expected(Pattern pattern, const std::vector<double>& past, int lag) {
  const auto back = [&](int bars) { return *(past.end() - bars); };
  switch (pattern) {
    case Pattern::kLinear:
      return 0.25 * back(1);
    case Pattern::kNonLinear:
      return 0.3 * Sign(back(1)) * Sign(back(3));
    case Pattern::kSlow:
      return 0.1 * Sign(std::reduce(past.end() - kSlowBars, past.end()));
    case Pattern::kLag:
      return 0.25 * back(lag);
    case Pattern::kNone:
      break;
  }
  return 0;
}

// Shocks with mean 0 and variance 1.
class Shocks {
 public:
  Shocks(Noise noise, Random& random) : noise_(noise), random_(random) {}

  double Next() {
    switch (noise_) {
      case Noise::kFatTailed:
        return std::student_t_distribution<>(4)(random_) / std::numbers::sqrt2;
      case Noise::kSkewed:
        return 1 - std::exponential_distribution<>()(random_);  // Most bars rise; a few fall far.
      case Noise::kClustered: {                                 // GARCH(1, 1).
        const double shock = std::sqrt(variance_) * normal_(random_);
        variance_ = 0.02 + 0.1 * shock * shock + 0.88 * variance_;
        return shock;
      }
      case Noise::kNormal:
        break;
    }
    return normal_(random_);
  }

 private:
  Noise noise_;
  Random& random_;
  std::normal_distribution<> normal_;
  double variance_ = 1;
};

}  // namespace

SynthMarket Synthesize(const SynthOptions& options) {
  Random random(Purpose::kSynth, {options.seed});
  Shocks shocks(options.noise, random);
  const int lag = 15 + random.Below(6);
  std::vector<double> past(kSlowBars);
  std::ranges::generate(past, [&] { return shocks.Next(); });

  SynthMarket market;
  Bars& bars = market.bars;
  const double volatility = options.volatility;
  double close = 100;
  for (int row = 0; row < options.bars; ++row) {
    const double gap = std::sqrt(options.overnight) * shocks.Next();
    const double day =
        Expected(options.pattern, past, lag) + std::sqrt(1 - options.overnight) * shocks.Next();
    past.push_back(gap + day);
    const double open = close * std::exp(volatility * gap);
    close = open * std::exp(volatility * day + options.drift);
    bars.time.push_back(ToTime(absl::CivilDay(2000, 1, 1)) + row * options.interval);
    bars.open.push_back(open);
    bars.high.push_back(std::max(open, close) * (1 + volatility * random.Uniform() / 2));
    bars.low.push_back(std::min(open, close) / (1 + volatility * random.Uniform() / 2));
    bars.close.push_back(close);
    bars.volume.push_back(1000 + random.Below(1000));
    bars.adjustment.push_back(1);
    market.best.push_back(
        volatility * Expected(options.pattern, past, lag) + options.drift > 0 ? 1 : 0);
  }
  return market;
}

std::string ToCsv(const SynthMarket& market) {
  const Bars& bars = market.bars;
  std::string csv = "Date,Open,High,Low,Close,Adj Close,Volume,Best\n";
  for (int row = 0; row < bars.size(); ++row) {
    std::format_to(std::back_inserter(csv), "{0},{1:.9g},{2:.9g},{3:.9g},{4:.9g},{4:.9g},{5},{6}\n",
                   bars.Label(row), bars.open[row], bars.high[row], bars.low[row], bars.close[row],
                   bars.volume[row], market.best[row]);
  }
  return csv;
}

}  // namespace apex
