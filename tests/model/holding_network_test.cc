#include "model/holding_network.h"

#include "model/q_function.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

std::vector<double> Apply(std::span<const float> parameters, const Layer& layer,
                          const std::vector<double>& inputs) {
  std::vector<double> outputs(layer.outputs);
  for (int out = 0; out < layer.outputs; ++out) {
    outputs[out] = parameters[layer.bias_offset() + out];
    for (int in = 0; in < layer.inputs; ++in)
      outputs[out] += parameters[layer.offset + out * layer.inputs + in] * inputs[in];
  }
  return outputs;
}

// V, and then each D.
std::vector<double> Streams(const HoldingNetwork& network, std::span<const float> parameters,
                            const std::vector<double>& market) {
  std::vector<double> values = market;
  for (const Layer& layer : network.tower.Layers()) {
    for (double& value : values) value = layer.offset > 0 ? std::max(value, 0.0) : value;
    values = Apply(parameters, layer, values);
  }
  for (double& value : values) value /= std::sqrt(network.tower.hidden.back());
  const std::vector<double> linear = Apply(parameters, network.linear, market);
  for (size_t k = 0; k < linear.size(); ++k) values[1 + k] += linear[k];
  return values;
}

TEST(HoldingNetwork, ThePublishedNetworkValuesEachActionAsItsTargetLessTheCost) {
  PrepareComputeThread();
  constexpr float kCost = 0.3;
  Random random(Purpose::kWeights, {1});
  const auto draw = [&] { return 2 * random.Uniform() - 1; };
  constexpr float kAversion = 0.4;
  const std::array<std::pair<const char*, Side>, 7> kinds = {
      {{"market.style=swing", Side::kSwing},
       {"market.style=intraday", Side::kLong},
       {"market.style=intraday", Side::kShort},
       {"market.style=intraday", Side::kBoth},
       {"market.positions=[-1,0,1]", Side::kLadder},
       {"market.positions=[1,-1]", Side::kLadder},
       {"market.positions=[-0.5,0,0.25,1]", Side::kLadder}}};
  for (int trial = 0; trial < 140; ++trial) {
    const auto [assignment, side] = kinds[trial % kinds.size()];
    const ActionSpace actions(With({assignment}));
    const HoldingNetwork network(5, trial % 3 == 0 ? Ints{6, 4} : Ints{7}, actions, side);
    std::vector<float> parameters(network.Size());
    std::ranges::generate(parameters, draw);
    std::vector<double> market(5);
    std::ranges::generate(market, draw);
    const Ints rungs = actions.HeldRungs();
    const int held = rungs[random.Below(static_cast<int>(rungs.size()))];

    QFunction q(network.PublishedShape(), 1, 1, QFunction::Inputs::kOwn);
    const std::vector<float> weights = network.Publish(parameters, kCost, kAversion);
    ASSERT_EQ(weights.size(), q.weights().size());
    std::ranges::copy(weights, q.weights().begin());
    std::ranges::copy(market, q.input(0, 0));
    if (network.sees_position()) q.input(0, 0)[5] = static_cast<float>(actions.PositionOf(held));
    q.Evaluate();

    const std::vector<double> streams = Streams(network, parameters, market);
    const double lowest = actions.PositionOf(network.moves.front().from);
    for (int action = 0; action < actions.ActionCount(side); ++action) {
      const int target = actions.TargetOf(side, action, held);
      const double position = actions.PositionOf(target);
      double value = streams[0] - kCost * std::abs(position - actions.PositionOf(held));
      for (size_t k = 0; const Move move : network.moves) {
        ++k;
        if (network.sees_position() ? move.to <= target : move.to == target)
          value += actions.WidthOf(move) * streams[k];
      }
      if (actions.has_part_sizes())
        value -= kAversion * (position * position - lowest * lowest) / 2;
      EXPECT_NEAR(q.Q(0, 0, action), value, 1e-4) << "trial " << trial << ", action " << action;
    }
  }
}

}  // namespace
}  // namespace apex
