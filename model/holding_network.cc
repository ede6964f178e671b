#include "model/holding_network.h"

#include <cmath>
#include <valarray>

namespace apex {
namespace {

// A linear function of a layer's inputs: a weight for each, and then the bias.
using Affine = std::valarray<float>;

constexpr int kGateUnits = 7;

Affine Unit(size_t inputs, size_t index) {
  Affine unit(inputs + 1);
  unit[index] = 1;
  return unit;
}

// One output of `layer`, as a function of `inputs` values, of which it reads only the first ones.
Affine OutputOf(std::span<const float> parameters, const Layer& layer, int output, size_t inputs) {
  Affine row(inputs + 1);
  std::copy_n(&parameters[layer.offset + output * layer.inputs], layer.inputs, std::begin(row));
  row[inputs] = parameters[layer.bias_offset() + output];
  return row;
}

void AppendLayer(const std::vector<Affine>& units, std::vector<float>& weights) {
  for (const Affine& unit : units)
    weights.insert(weights.end(), std::begin(unit), std::end(unit) - 1);
  for (const Affine& unit : units) weights.push_back(unit[unit.size() - 1]);
}

// Q of HOLD, BUY and SELL. HOLD is worth V + held x D, and that product takes one more layer: a
// unit whose bias is very low passes D on only while `held` lifts it.
std::vector<Affine> SwingQ(const Affine& value, const Affine& advantage, const Affine& held,
                           float cost, std::vector<float>& weights) {
  constexpr float kAboveAnyAdvantage = 64;
  const Affine gate = kAboveAnyAdvantage * (held - Unit(held.size() - 1, held.size() - 1));
  AppendLayer({value, -value, advantage, -advantage, gate + advantage, gate - advantage, held},
              weights);
  const auto unit = [](int index) { return Unit(kGateUnits, index); };
  const Affine flat = unit(0) - unit(1);
  return {flat + unit(4) - unit(5), flat + unit(2) - unit(3) - cost * (unit(kGateUnits) - unit(6)),
          flat - cost * unit(6)};
}

// Q of each position of a ladder. `above` holds relu(held - position) for each, which gives the
// size of a trade, because |z| = 2 relu(z) - z.
std::vector<Affine> LadderQ(const HoldingNetwork& network, Affine value,
                            const std::vector<Affine>& advantages, const Affine& held,
                            const std::vector<Affine>& above, float cost) {
  const ActionSpace& actions = network.actions;
  const Affine one = Unit(held.size() - 1, held.size() - 1);
  std::vector<Affine> q;
  for (size_t k = 0; k < above.size(); ++k) {
    if (k > 0)
      value += static_cast<float>(actions.WidthOf(network.moves[k - 1])) * advantages[k - 1];
    const auto position = static_cast<float>(actions.PositionOf(actions.choices()[k]));
    q.emplace_back(value - cost * (2.0F * above[k] - (held - position * one)));
  }
  return q;
}

}  // namespace

HoldingNetwork::HoldingNetwork(int market_inputs, const std::vector<int>& hidden,
                               const ActionSpace& space, Side side)
    : actions(space),
      side(side),
      moves(space.MovesOf(side)),
      tower{market_inputs, hidden, static_cast<int>(moves.size())},
      linear{market_inputs, tower.actions, tower.TowerSize()},
      tower_scale(1 / std::sqrt(static_cast<float>(hidden.back()))) {}

float HoldingNetwork::RiskOf(int move) const {
  if (!actions.has_part_sizes()) return 0;
  return static_cast<float>(actions.PositionOf(moves[move].from) +
                            actions.PositionOf(moves[move].to)) /
         2;
}

NetworkShape HoldingNetwork::PublishedShape() const {
  const int position = sees_position() ? 1 : 0;
  NetworkShape shape{tower.inputs + position, tower.hidden, actions.ActionCount(side)};
  for (int& width : shape.hidden) width += 2 * holdings() + position;
  if (side == Side::kSwing) shape.hidden.push_back(kGateUnits);
  if (side == Side::kLadder) shape.hidden.back() += shape.actions;
  return shape;
}

// Each hidden layer gains units that carry the linear path and the position through it. A value z
// passes a ReLU layer as two units, because z = relu(z) - relu(-z). The position needs only one,
// once it is lifted above 0.
std::vector<float> HoldingNetwork::Publish(std::span<const float> parameters, float cost,
                                           float risk_aversion) const {
  size_t inputs = tower.inputs + (sees_position() ? 1 : 0);
  const auto constant = [&](double value) -> Affine {
    return static_cast<float>(value) * Unit(inputs, inputs);
  };
  const double lift = actions.may_go_short() ? 1 : 0;
  std::vector<Affine> paths(holdings());
  for (int k = 0; k < holdings(); ++k) paths[k] = OutputOf(parameters, linear, k, inputs);
  Affine held = Unit(inputs, inputs - 1);
  std::vector<Affine> above;

  std::vector<float> weights;
  const std::vector<Layer> layers = tower.Layers();
  for (const Layer& layer : std::span(layers).first(tower.hidden.size())) {
    std::vector<Affine> units(layer.outputs);
    for (int i = 0; i < layer.outputs; ++i) units[i] = OutputOf(parameters, layer, i, inputs);
    for (const Affine& path : paths) units.insert(units.end(), {path, -path});
    const size_t held_unit = units.size();
    if (sees_position()) units.emplace_back(held + constant(lift));
    if (side == Side::kLadder && &layer + 1 == &layers.back()) {
      for (const int rung : actions.choices())
        units.emplace_back(held - constant(actions.PositionOf(rung)));
    }
    AppendLayer(units, weights);

    inputs = units.size();
    for (int k = 0; k < holdings(); ++k) {
      paths[k] = Unit(inputs, layer.outputs + 2 * k) - Unit(inputs, layer.outputs + 2 * k + 1);
    }
    held = Unit(inputs, held_unit) - constant(lift);
    for (size_t unit = held_unit + 1; unit < inputs; ++unit) above.push_back(Unit(inputs, unit));
  }

  const auto head = [&](int output) -> Affine {
    return tower_scale * OutputOf(parameters, layers.back(), output, inputs);
  };
  std::vector<Affine> advantages(holdings());
  for (int k = 0; k < holdings(); ++k) {
    advantages[k] = head(1 + k) + paths[k] - constant(risk_aversion * RiskOf(k));
  }
  std::vector<Affine> q = {head(0)};
  if (side == Side::kSwing) {
    q = SwingQ(head(0), advantages[0], held, cost, weights);
  } else if (side == Side::kLadder) {
    q = LadderQ(*this, head(0), advantages, held, above, cost);
  } else {
    for (const Affine& advantage : advantages) q.emplace_back(head(0) + advantage - constant(cost));
  }
  // A dueling head gives these Q if its advantages are the Q themselves, and its value their mean.
  Affine mean(q[0].size());
  for (const Affine& action : q) mean += action / static_cast<float>(q.size());
  q.insert(q.begin(), mean);
  AppendLayer(q, weights);
  return weights;
}

}  // namespace apex
