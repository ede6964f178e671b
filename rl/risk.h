// The charge for risk. Without it the best position is always the largest, long or short.
//
// A position p is charged aversion x p^2 / 2 for each bar, in units of the bar's volatility. The
// best p for an expected return f is then f / aversion, so an agent holds more when it is surer.
#pragma once

namespace apex {

// Where train.risk_aversion is auto and there is no forecast to follow.
inline constexpr double kUsualRiskAversion = 0.2;

template <typename Number>
constexpr Number RiskCharge(Number aversion, Number position) {
  return aversion * position * position / 2;
}

}  // namespace apex
