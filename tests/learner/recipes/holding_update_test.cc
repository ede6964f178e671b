#include "learner/recipes/holding_update.h"

#include <ATen/ATen.h>
#include <gtest/gtest.h>

#include <deque>

#include "tests/support/fixtures.h"

namespace apex {
namespace {

constexpr int kBatch = 16;
constexpr float kL1 = 0.05;
constexpr double kHuber = 0.7;

at::Tensor Apply(const at::Tensor& parameters, const Layer& layer, const at::Tensor& x) {
  return at::linear(
      x, parameters.slice(0, layer.offset, layer.bias_offset()).view({layer.outputs, layer.inputs}),
      parameters.slice(0, layer.bias_offset(), layer.end()));
}

// V as [rows], and D as [rows, holdings].
std::pair<at::Tensor, at::Tensor> Streams(const HoldingNetwork& network,
                                          const at::Tensor& parameters, const at::Tensor& x) {
  at::Tensor head = x;
  for (const Layer& layer : network.tower.Layers())
    head = Apply(parameters, layer, layer.offset > 0 ? head.relu() : head);
  head = head / std::sqrt(network.tower.hidden.back());
  return {head.select(1, 0), head.slice(1, 1) + Apply(parameters, network.linear, x)};
}

at::Tensor Penalty(const HoldingNetwork& network, const HoldingAgent& agent,
                   const at::Tensor& parameters) {
  const auto weights = [&](const Layer& layer) {
    return parameters.slice(0, layer.offset, layer.bias_offset())
        .view({layer.outputs, layer.inputs});
  };
  const std::vector<Layer> layers = network.tower.Layers();
  const double tower = agent.tower / std::sqrt(network.tower.hidden.back());
  const double hidden = tower * (network.sees_position() ? network.holdings() : 1);
  const at::Tensor by_input =
      weights(network.linear).abs().sum(0) + hidden * weights(layers[0]).norm(2, 0);
  return kL1 * agent.penalty *
         ((by_input * at::tensor(agent.input_factors)).sum() +
          hidden * weights(layers[1]).norm(2, 1).sum() +
          tower * weights(layers[2]).norm(2, 1).sum() +
          parameters.slice(0, network.linear.bias_offset(), network.Size()).abs().sum() / 2);
}

// The loss of one agent, written with whole tables of Q-values.
at::Tensor Loss(const HoldingNetwork& network, const HoldingAgent& agent, const at::Tensor& online,
                const at::Tensor& target, const at::Tensor& x,
                std::span<const HoldingSample> samples) {
  const auto [value, advantage] = Streams(network, online, x);
  const auto [later_value, later_advantage] = Streams(network, target, x);
  const ActionSpace& actions = network.actions;
  std::vector<float> ladder;
  for (const int rung : actions.choices())
    ladder.push_back(static_cast<float>(actions.PositionOf(rung)));
  const at::Tensor positions = at::tensor(ladder);
  const at::Tensor risk = actions.has_part_sizes()
                              ? agent.risk_aversion.value_or(0) * positions.square() / 2
                              : 0 * positions;
  const auto q = [&](const at::Tensor& v, const at::Tensor& d, int row, int held) {
    const at::Tensor climbed = at::cat({at::zeros({1}), (d[row] * positions.diff()).cumsum(0)});
    return v[row] + climbed - (risk - risk[0]) -
           agent.cost * (positions - actions.PositionOf(held)).abs();
  };
  const auto double_q = [&](int row, int held) {
    return q(later_value, later_advantage, row,
             held)[q(value, advantage, row, held).argmax().item<int64_t>()];
  };
  // What one move is worth at the next bar, as a problem of two positions by itself.
  const auto later_lead = [&](int row, int move) {
    const at::Tensor charge = (risk.diff() / positions.diff())[move];
    const auto best = [&](int held) {
      const auto two = [&](const at::Tensor& d) {
        return at::stack({at::tensor(-agent.cost * static_cast<float>(held))[0],
                          d[row][move] - charge - agent.cost * static_cast<float>(1 - held)});
      };
      return two(later_advantage)[two(advantage).argmax().item<int64_t>()];
    };
    return best(1) - best(0);
  };
  const auto huber = [](const at::Tensor& from, const at::Tensor& to) {
    return at::huber_loss(from, to.detach(), at::Reduction::Sum, kHuber);
  };
  at::Tensor loss = Penalty(network, agent, online);
  for (int i = 0; i < kBatch; ++i) {
    const auto& [t, importance, gross, online_outputs, target_outputs] = samples[i];
    const at::Tensor wanted = at::tensor(std::vector(gross.begin(), gross.end()));
    if (network.sees_position()) {
      for (int move = 0; move < network.holdings(); ++move)
        wanted[move] += agent.discount * later_lead(kBatch + i, move).detach();
      const int choice =
          actions.TargetOf(network.side, t.action, t.position) - actions.choices().front();
      const at::Tensor taken = q(value, advantage.detach(), i, t.position)[choice];
      loss = loss + 0.1 * importance / kBatch *
                        huber(taken, t.n_step_return +
                                         t.discount * double_q(2 * kBatch + i, t.next_position));
    }
    loss = loss + importance / kBatch * huber(advantage[i], wanted);
  }
  return loss;
}

TEST(HoldingUpdate, AgreesWithAutograd) {
  PrepareComputeThread();
  at::manual_seed(1);
  Random random(Purpose::kWeights, {1});
  const auto draw = [&] { return static_cast<float>(2 * random.Uniform() - 1); };
  const auto pick = [&](int count) { return static_cast<int8_t>(random.Below(count)); };
  for (const auto& [assignment, side] : {std::pair{"market.style=swing", Side::kSwing},
                                         {"market.style=intraday", Side::kShort},
                                         {"market.style=intraday", Side::kBoth},
                                         {"market.positions=[-1,0,0.5,1]", Side::kLadder}}) {
    const HoldingNetwork network(4, {6, 5}, ActionSpace(With({assignment})), side);
    const std::vector<HoldingAgent> agents = {{0.4, 0.9, 1, 0.5, {1, 2, 1, 3}, 0.3},
                                              {0.1, 0.5, 2, 1.5, {2, 1, 1, 1}, 0.6}};
    HoldingUpdate update(
        network, agents, std::vector<float>(2 * network.tower.Size()),
        {.batch_size = kBatch, .bootstraps = network.sees_position(), .huber_delta = kHuber});
    const std::vector<at::Tensor> state = update.State();
    const at::Tensor online = state[0].uniform_(-0.7, 0.7).clone();
    const at::Tensor target = state[1].uniform_(-0.7, 0.7).clone();
    // The rows are the batch's states, the states one bar later, and those n bars later.
    const at::Tensor x = at::randn({2, int64_t{3} * kBatch, 4});
    update.observations().copy_(x.narrow(1, 0, kBatch));
    std::deque<at::Tensor> outputs;
    const auto later = [&](const at::Tensor& parameters, int place) {
      const auto [value, advantage] =
          Streams(network, parameters[place / kBatch], x[place / kBatch]);
      const at::Tensor& all = outputs.emplace_back(at::cat({value.unsqueeze(1), advantage}, 1));
      return LaterOutputs{DataOf<float>(all, kBatch + place % kBatch),
                          DataOf<float>(all, 2 * kBatch + place % kBatch)};
    };
    std::deque<std::vector<float>> rewards;
    for (int place = 0; HoldingSample& sample : update.samples()) {
      std::ranges::generate(rewards.emplace_back(network.holdings()), draw);
      sample = {{0, 0, 0, 0, draw(), 0.8, pick(2), pick(2), pick(3)},
                1 + draw(),
                rewards.back(),
                later(online, place),
                later(target, place)};
      ++place;
    }
    update.Step(0.01, kL1);

    for (size_t agent = 0; agent < agents.size(); ++agent) {
      const auto row = static_cast<int64_t>(agent);
      const at::Tensor parameters = online[row].clone().requires_grad_();
      Loss(network, agents[agent], parameters, target[row], x[row],
           update.samples().subspan(agent * kBatch, kBatch))
          .backward();
      const at::Tensor& expected = parameters.grad();
      expected.slice(0, network.tower.Layers().back().bias_offset() + 1, network.tower.Size())
          .zero_();
      // After AdamW's first step, its mean gradient is a tenth of the gradient.
      EXPECT_LT((10 * state[2][row] - expected).abs().max().item<double>(), 1e-5) << NameOf(side);
    }
  }
}

TEST(HoldingUpdate, NeverLearnsFromAnInputThatTheAgentDoesNotSee) {
  PrepareComputeThread();
  const HoldingNetwork network(2, {4}, ActionSpace(With({"market.style=intraday"})), Side::kLong);
  HoldingUpdate update(network, {{0, 0, 1, 1, {0, 1}}},
                       std::vector<float>(network.tower.Size(), 0.5),
                       {.batch_size = 1, .bootstraps = false});
  update.observations().fill_(1);
  const std::array reward = {1.0F};
  update.samples()[0] = {{}, 1, reward};
  for (int step = 0; step < 5; ++step) update.Step(0.01, kL1);
  const at::Tensor parameters = update.State()[0][0];
  for (const int64_t first : {int64_t{0}, network.linear.offset}) {
    EXPECT_EQ(parameters[first].item<float>(), 0);
    EXPECT_NE(parameters[first + 1].item<float>(), 0);
  }
}

}  // namespace
}  // namespace apex
