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

}  // namespace

HoldingNetwork::HoldingNetwork(int market_inputs, const std::vector<int>& hidden, Side side)
    : sees_position(side == Side::kSwing),
      tower{market_inputs, hidden, HoldingCount(side)},
      linear{market_inputs, tower.actions, tower.TowerSize()},
      tower_scale(1 / std::sqrt(static_cast<float>(hidden.back()))) {}

NetworkShape HoldingNetwork::PublishedShape() const {
  const int position = sees_position ? 1 : 0;
  NetworkShape shape{tower.inputs + position, tower.hidden, sees_position ? 3 : 1 + holdings()};
  for (int& width : shape.hidden) width += 2 * holdings() + position;
  if (sees_position) shape.hidden.push_back(kGateUnits);
  return shape;
}

// Each hidden layer gains units that carry the linear path and the position through it. A value z
// passes a ReLU layer as two units, because z = relu(z) - relu(-z).
std::vector<float> HoldingNetwork::Publish(std::span<const float> parameters, float cost) const {
  size_t inputs = tower.inputs + (sees_position ? 1 : 0);
  std::vector<Affine> paths(holdings());
  for (int k = 0; k < holdings(); ++k) paths[k] = OutputOf(parameters, linear, k, inputs);

  std::vector<float> weights;
  const std::vector<Layer> layers = tower.Layers();
  for (const Layer& layer : std::span(layers).first(tower.hidden.size())) {
    std::vector<Affine> units(layer.outputs);
    for (int i = 0; i < layer.outputs; ++i) units[i] = OutputOf(parameters, layer, i, inputs);
    for (const Affine& path : paths) units.insert(units.end(), {path, -path});
    if (sees_position) units.push_back(Unit(inputs, inputs - 1));
    AppendLayer(units, weights);
    inputs = units.size();
    for (int k = 0; k < holdings(); ++k) {
      paths[k] = Unit(inputs, layer.outputs + 2 * k) - Unit(inputs, layer.outputs + 2 * k + 1);
    }
  }

  const auto head = [&](int output) -> Affine {
    return tower_scale * OutputOf(parameters, layers.back(), output, inputs);
  };
  std::vector<Affine> q = {head(0)};
  if (sees_position) {
    q = SwingQ(head(0), head(1) + paths[0], Unit(inputs, inputs - 1), cost, weights);
  } else {
    for (int k = 0; k < holdings(); ++k) {
      q.emplace_back(head(0) + head(1 + k) + paths[k] - cost * Unit(inputs, inputs));
    }
  }
  // A dueling head gives these Q if its advantages are the Q themselves, and its value their mean.
  Affine mean(q[0].size());
  for (const Affine& action : q) mean += action / static_cast<float>(q.size());
  q.insert(q.begin(), mean);
  AppendLayer(q, weights);
  return weights;
}

}  // namespace apex
