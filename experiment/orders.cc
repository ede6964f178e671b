#include "experiment/orders.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "market/trading/simulator.h"

namespace apex {
namespace {

// One market, and what the account has in it.
struct Line {
  const Market* market;
  std::string name;
  Simulator simulator;
  double held = 0;  // In units, as is the next.
  double wanted = 0;
  std::optional<double> entry_price = {};

  int last() const { return market->bars.size() - 1; }
  Price close() const { return simulator.Close(last()); }
  // What the order takes out of the cash.
  double Outlay() const {
    const double units = wanted - held;
    return units * close().quoted +
           std::abs(units) * (close().quoted * simulator.rules().cost_rate + close().half_spread);
  }
};

// The allowed position on the holding's side that is nearest to its size.
double PositionOf(const Line& line, double money) {
  const Rules& rules = line.simulator.rules();
  const double weight = rules.point_value > 0 ? line.held : line.held * line.close().quoted / money;
  double nearest = 0;
  const auto distance = [&](double position) {
    return std::abs(line.simulator.WeightOf(position, line.last()) - weight);
  };
  for (const int rung : rules.actions.HeldRungs()) {
    const double position = rules.actions.PositionOf(rung);
    if (position * weight > 0 && (nearest == 0 || distance(position) < distance(nearest)))
      nearest = position;
  }
  return nearest;
}

}  // namespace

absl::StatusOr<Json> Orders(const Universe& universe, const Model& model,
                            const OrderRequest& request) {
  const Rules rules(universe.settings());
  const bool futures = rules.point_value > 0;
  std::vector<Line> lines;
  lines.reserve(universe.markets.size());
  for (const Market& market : universe.markets) {
    lines.push_back({&market,
                     market.bars.symbol.empty() ? request.lone_name : market.bars.symbol,
                     {market.prices, rules}});
  }
  double equity = request.account.cash;
  Json unpriced = Json::array();
  for (const auto& [symbol, units, entry_price] : request.account.holdings) {
    const auto line = std::ranges::find_if(
        lines, [&](const Line& each) { return absl::EqualsIgnoreCase(each.name, symbol); });
    if (line == lines.end()) {
      // Advice that missed this holding could double it.
      if (!universe.several() && universe.markets[0].bars.symbol.empty()) {
        return BadInput(
            "the account holds ", symbol,
            ", and the price file names no symbol, so they may or may not be the same. ",
            "Name the file after its symbol, or call the holding ", request.lone_name);
      }
      unpriced.push_back({{"symbol", symbol}, {"units", Number(units)}});
      continue;
    }
    line->held = line->wanted = units;
    line->entry_price = entry_price;
    if (!futures) equity += units * line->close().quoted;
  }
  if (equity <= 0)
    return BadInput("the account has no equity to trade with: its cash and holdings come to ",
                    equity);

  const auto trading = std::ranges::count_if(
      universe.markets, [&](const Market& market) { return !HasEnded(universe, market); });
  const double share = futures ? 1 : 1 / static_cast<double>(std::max<ptrdiff_t>(trading, 1));
  SignalRequest stated{{}, request.closed_early};
  for (const Line& line : lines)
    stated.holdings.push_back({PositionOf(line, share * equity), line.entry_price});
  ABSL_ASSIGN_OR_RETURN(Json signals, Signals(universe, model, stated));

  // `part` of each purchase is made.
  const auto size_orders = [&](double part) {
    for (size_t i = 0; Line& line : lines) {
      const double held = stated.holdings[i].position;
      const Json& signal = signals[i++];
      if (signal["position"].is_null()) continue;
      const auto target = signal["position"].get<double>();
      if (target == held && target != 0 && !request.rebalance && rules.rebalance != 1) continue;
      const auto units_for = [&](double weight) {
        return UnitsFor(rules, {target, weight, equity}, line.held, line.close());
      };
      const double weight = signal["weight"].get<double>() * share;
      const double now = std::max(line.held, 0.0) * line.close().quoted / equity;
      line.wanted = units_for(weight > now ? std::lerp(now, weight, part) : weight);
    }
  };
  const auto cash_after = [&] {
    double cash = request.account.cash;
    for (const Line& line : lines) cash -= futures ? 0 : line.Outlay();
    return cash;
  };
  size_orders(1);
  // Other holdings may have outgrown their shares. Without leverage, purchases shrink to fit the
  // cash.
  if (const double short_of = -cash_after();
      short_of > 1e-9 * equity && universe.settings().sizing_max_leverage.value_or(1) <= 1) {
    size_orders(0);
    const double spare = std::max(cash_after(), 0.0);
    double part = spare / (spare + short_of);
    // Rounding to whole units can leave that a little too much.
    for (size_orders(part); cash_after() < 0 && part > 0;)
      size_orders(part = std::max(part - 0.005, 0.0));
  }

  for (size_t i = 0; const Line& line : lines) {
    Json& signal = signals[i++];
    signal.update({{"symbol", line.name},
                   {"units_held", Number(line.held)},
                   {"units_wanted", Number(line.wanted)},
                   {"order", Number(line.wanted - line.held)}});
  }
  return Json{{"equity", equity},
              {"cash", request.account.cash},
              {"cash_after", cash_after()},
              {"unpriced", unpriced},
              {"signals", signals}};
}

}  // namespace apex
