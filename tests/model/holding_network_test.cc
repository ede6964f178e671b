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
  for (int trial = 0; trial < 80; ++trial) {
    const auto side = static_cast<Side>(trial % 4);
    const HoldingNetwork network(5, trial % 3 == 0 ? Ints{6, 4} : Ints{7}, side);
    std::vector<float> parameters(network.Size());
    std::ranges::generate(parameters, draw);
    std::vector<double> market(5);
    std::ranges::generate(market, draw);
    const int held = side == Side::kSwing ? random.Below(2) : 0;

    QFunction q(network.PublishedShape(), 1, 1, QFunction::Inputs::kOwn);
    const std::vector<float> weights = network.Publish(parameters, kCost);
    ASSERT_EQ(weights.size(), q.weights().size());
    std::ranges::copy(weights, q.weights().begin());
    std::ranges::copy(market, q.input(0, 0));
    if (side == Side::kSwing) q.input(0, 0)[5] = static_cast<float>(held);
    q.Evaluate();

    const std::vector<double> streams = Streams(network, parameters, market);
    for (int action = 0; action < ActionCount(side); ++action) {
      const int target = TargetOf(side, action, held);
      const double advantage = target == 0 ? 0 : streams[side == Side::kBoth && target < 0 ? 2 : 1];
      EXPECT_NEAR(q.Q(0, 0, action), streams[0] + advantage - (target == held ? 0 : kCost), 1e-4)
          << "trial " << trial << ", action " << action;
    }
  }
}

}  // namespace
}  // namespace apex
