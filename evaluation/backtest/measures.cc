#include "evaluation/backtest/measures.h"

#include <algorithm>
#include <cmath>

#include "evaluation/statistics/statistics.h"

namespace apex {
namespace {

double Quotient(double top, double bottom) { return bottom > 0 ? top / bottom : NAN; }

void MeasureDrawdown(const Curve& curve, Measures& measures) {
  const std::vector<double> drawdowns = Drawdowns(curve);
  const auto deepest = std::ranges::min_element(drawdowns);
  const auto at_peak = [](double drawdown) { return drawdown == 0; };
  const auto fell =
      std::find_if(std::make_reverse_iterator(deepest), drawdowns.rend(), at_peak).base();
  const auto recovered = std::find_if(deepest, drawdowns.end(), at_peak);
  measures.max_drawdown = *deepest;
  measures.max_drawdown_bars = *deepest < 0 ? static_cast<int>(recovered - fell) : 0;
}

void MeasureTrades(const Curve& whole, std::span<const Track> tracks, Pooling pooling, double years,
                   Measures& measures) {
  const auto parts = static_cast<double>(tracks.size());
  const bool separate = pooling == Pooling::kSeparate;
  double won = 0;
  double lost = 0;
  double traded = 0;  // In units of the account's equity, as is the next.
  // Trades in one account overlap, so only those in separate accounts can be compounded.
  double gross_log_return = separate ? 0 : std::log(whole.equity.back() / whole.capital);
  for (const Track& track : tracks) {
    for (const Trade& trade : track.trades) {
      ++(trade.profit > 0 ? measures.wins : measures.losses);
      (trade.profit > 0 ? won : lost) += std::abs(trade.profit);
      measures.costs += trade.costs;
      measures.carry += trade.carry;
      traded += trade.turnover;
      gross_log_return +=
          separate ? std::log1p((trade.profit + trade.costs) / trade.equity) : trade.cost_share;
    }
    measures.exposure += static_cast<double>(track.bars_held) / track.span.size();
  }
  measures.exposure /= parts;
  measures.trades = measures.wins + measures.losses;
  measures.win_rate = Quotient(measures.wins, measures.trades);
  measures.profit_factor = Quotient(won, lost);
  measures.turnover = Quotient(separate ? traded / parts : traded, years);
  measures.break_even_cost_bps = Quotient(1e4 * gross_log_return, traded);
}

Measures MeasureAll(const Curve& whole, std::span<const Track> parts, Pooling pooling,
                    const Yardstick& yardstick) {
  const std::vector<double> excess = ExcessReturns(whole, yardstick);
  const double years = static_cast<double>(excess.size()) / yardstick.bars_per_year;
  const double per_year = std::sqrt(yardstick.bars_per_year);
  Measures measures{};
  measures.final_equity = whole.equity.back();
  measures.profit = measures.final_equity - whole.capital;
  measures.total_return = measures.profit / whole.capital;
  measures.cagr = std::pow(std::max(1 + measures.total_return, 0.0), 1 / years) - 1;
  measures.volatility = StandardDeviation(excess) * per_year;
  measures.sharpe = Sharpe(excess) * per_year;
  measures.sortino = Sortino(excess) * per_year;
  measures.multi_dqn_sortino = MultiDqnSortino(excess) * per_year;
  MeasureDrawdown(whole, measures);
  measures.calmar = Quotient(measures.cagr, -measures.max_drawdown);
  MeasureTrades(whole, parts, pooling, years, measures);
  return measures;
}

}  // namespace

Yardstick::Yardstick(const Bars& bars, Span span, const Settings& settings)
    : actions(settings),
      bars_per_year(Quotient((span.size() - 1) * kYear,
                             static_cast<double>(bars.time[span.end - 1] - bars.time[span.begin]))),
      risk_free_rate(
          std::pow(1 + settings.report_risk_free_rate.value_or(settings.market_cash_rate),
                   1 / bars_per_year) -
          1) {}

std::vector<double> BarReturns(const Curve& curve, const ActionSpace& actions) {
  std::vector<double> returns;
  returns.reserve(curve.equity.size());
  double before = curve.capital;
  for (size_t i = 1 - actions.lead_rows(); i < curve.equity.size(); ++i) {
    returns.push_back(before > 0 ? std::max(curve.equity[i], 0.0) / before - 1 : 0);
    before = curve.equity[i];
  }
  return returns;
}

std::vector<double> ExcessReturns(const Curve& curve, const Yardstick& yardstick) {
  std::vector<double> returns = BarReturns(curve, yardstick.actions);
  // A ruined account's returns are undefined, because large swings on its last money can make their
  // mean positive.
  for (double& value : returns) value = curve.ruined() ? NAN : value - yardstick.risk_free_rate;
  return returns;
}

std::vector<double> Drawdowns(const Curve& curve) {
  std::vector<double> drawdowns;
  drawdowns.reserve(curve.equity.size());
  double peak = curve.capital;
  for (const double equity : curve.equity) {
    peak = std::max(peak, equity);
    drawdowns.push_back(equity / peak - 1);
  }
  return drawdowns;
}

double ReturnOver(const Curve& curve, Span span) {
  const int first = span.begin - curve.span.begin;
  const double before = first == 0 ? curve.capital : curve.equity[first - 1];
  return before > 0 ? curve.equity[first + span.size() - 1] / before - 1 : 0;
}

Measures Measure(const Track& track, const Yardstick& yardstick) {
  return MeasureAll(track, {&track, 1}, Pooling::kSeparate, yardstick);
}

Measures Measure(const Book& book, const Yardstick& yardstick) {
  return MeasureAll(book.whole, book.parts, book.pooling, yardstick);
}

}  // namespace apex
