#include "evaluation/measures.h"

#include <algorithm>
#include <cmath>

#include "evaluation/statistics.h"

namespace apex {
namespace {

double Quotient(double top, double bottom) { return bottom > 0 ? top / bottom : NAN; }

void MeasureDrawdown(const Track& track, Measures& measures) {
  const std::vector<double> drawdowns = Drawdowns(track);
  const auto deepest = std::ranges::min_element(drawdowns);
  const auto at_peak = [](double drawdown) { return drawdown == 0; };
  const auto fell =
      std::find_if(std::make_reverse_iterator(deepest), drawdowns.rend(), at_peak).base();
  const auto recovered = std::find_if(deepest, drawdowns.end(), at_peak);
  measures.max_drawdown = *deepest;
  measures.max_drawdown_bars = *deepest < 0 ? static_cast<int>(recovered - fell) : 0;
}

void MeasureTrades(const Track& track, double years, Measures& measures) {
  double won = 0;
  double lost = 0;
  double traded = 0;  // In units of the equity before each trade, as is the next.
  double gross_log_return = 0;
  double equity = track.capital;
  for (const Trade& trade : track.trades) {
    ++(trade.profit > 0 ? measures.wins : measures.losses);
    (trade.profit > 0 ? won : lost) += std::abs(trade.profit);
    measures.costs += trade.costs;
    traded += trade.turnover / equity;
    gross_log_return += std::log1p((trade.profit + trade.costs) / equity);
    equity += trade.profit;
  }
  measures.trades = static_cast<int>(track.trades.size());
  measures.win_rate = Quotient(measures.wins, measures.trades);
  measures.profit_factor = Quotient(won, lost);
  measures.turnover = Quotient(traded, years);
  measures.break_even_cost_bps = Quotient(1e4 * gross_log_return, traded);
}

}  // namespace

Yardstick::Yardstick(const Bars& bars, Span span, const Settings& settings)
    : style(settings.market_style),
      bars_per_year(Quotient((span.size() - 1) * kYear,
                             static_cast<double>(bars.time[span.end - 1] - bars.time[span.begin]))),
      risk_free_rate(std::pow(1 + settings.report_risk_free_rate, 1 / bars_per_year) - 1) {}

std::vector<double> BarReturns(const Track& track, Style style) {
  std::vector<double> returns;
  returns.reserve(track.equity.size());
  double before = track.capital;
  for (size_t i = style == Style::kSwing ? 1 : 0; i < track.equity.size(); ++i) {
    returns.push_back(before > 0 ? std::max(track.equity[i], 0.0) / before - 1 : 0);
    before = track.equity[i];
  }
  return returns;
}

std::vector<double> ExcessReturns(const Track& track, const Yardstick& yardstick) {
  std::vector<double> returns = BarReturns(track, yardstick.style);
  // On the way to a ruin, swings on the last of the equity can make the mean return positive.
  for (double& value : returns) value = track.ruined() ? NAN : value - yardstick.risk_free_rate;
  return returns;
}

std::vector<double> Drawdowns(const Track& track) {
  std::vector<double> drawdowns;
  drawdowns.reserve(track.equity.size());
  double peak = track.capital;
  for (const double equity : track.equity) {
    peak = std::max(peak, equity);
    drawdowns.push_back(equity / peak - 1);
  }
  return drawdowns;
}

Measures Measure(const Track& track, const Yardstick& yardstick) {
  const std::vector<double> excess = ExcessReturns(track, yardstick);
  const double years = static_cast<double>(excess.size()) / yardstick.bars_per_year;
  const double per_year = std::sqrt(yardstick.bars_per_year);
  Measures measures{};
  measures.final_equity = track.equity.back();
  measures.profit = measures.final_equity - track.capital;
  measures.total_return = measures.profit / track.capital;
  measures.cagr = std::pow(std::max(1 + measures.total_return, 0.0), 1 / years) - 1;
  measures.volatility = StandardDeviation(excess) * per_year;
  measures.sharpe = Sharpe(excess) * per_year;
  measures.sortino = Sortino(excess) * per_year;
  measures.multi_dqn_sortino = MultiDqnSortino(excess) * per_year;
  MeasureDrawdown(track, measures);
  measures.calmar = Quotient(measures.cagr, -measures.max_drawdown);
  measures.exposure =
      1 - static_cast<double>(std::ranges::count(track.position, 0)) / track.span.size();
  MeasureTrades(track, years, measures);
  return measures;
}

}  // namespace apex
