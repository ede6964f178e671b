// The features that the settings ask for. Each is causal: computed on any prefix of the bars, it
// has the values that it has on the whole.
#pragma once

#include "market/features/feature_table.h"
#include "market/trading_days.h"

namespace apex {

// For a command in which no agent looks at the market, so that no feature can be refused.
Settings WithoutFeatures(Settings settings);

// `rows` are the bars that decisions are taken on: the file's own, or its trading days.
absl::StatusOr<FeatureTable> ComputeFeatures(const Bars& file, const Bars& rows,
                                             const TradingClock& clock, const Settings& settings);

// A future that was adjusted by subtracting may go below zero, where a return has no meaning. This
// gives what the features see in its place: from the first such bar on, each point is a fixed
// return. It gives nothing if no price is negative.
std::optional<Bars> LiftAboveZero(const Bars& bars);

// The log change of the adjusted close at each row; 0 at the first, and beside a faulty price.
std::vector<double> LogReturns(const Bars& bars);

// 1 / the volatility over the last `window` bars: 0 where prices stood still, 1 with no window.
std::vector<double> PerVolatility(const Bars& bars, int window);

}  // namespace apex
