#include "learner/recipes/holding_update.h"

#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>

#include "common/vectorized.h"

namespace apex {
namespace {

at::Tensor FirstParameters(const HoldingNetwork& network, const std::vector<HoldingAgent>& agents,
                           std::span<const float> towers) {
  at::Tensor parameters = at::zeros({std::ssize(agents), PaddedSize(network.Size())});
  const std::vector<Layer> layers = network.tower.Layers();
  for (size_t agent = 0; agent < agents.size(); ++agent) {
    auto* own = DataOf<float>(parameters, agent);
    std::copy_n(&towers[agent * network.tower.Size()], layers.back().offset, own);
    for (int64_t i = 0; i < layers[0].bias_offset(); ++i) {
      if (agents[agent].input_factors[i % layers[0].inputs] == 0) own[i] = 0;
    }
  }
  return parameters;
}

float Sign(float value) { return value == 0 ? 0 : std::copysign(1.0F, value); }

// The derivative of a norm is each weight over the norm, or 0 where they all are.
float PerNorm(float sum_of_squares) {
  return sum_of_squares > 0 ? 1 / std::sqrt(sum_of_squares) : 0;
}

}  // namespace

HoldingUpdate::HoldingUpdate(const HoldingNetwork& network, std::vector<HoldingAgent> agents,
                             std::span<const float> towers, const UpdateOptions& options)
    : network_(network),
      agents_(std::move(agents)),
      options_(options),
      batch_(options.batch_size),
      layers_(network.tower.Layers()),
      samples_(agents_.size() * batch_),
      errors_(samples_.size()),
      charges_(network.holdings()),
      forecasts_(at::zeros({std::ssize(agents_), 2})),
      parameters_(FirstParameters(network, agents_, towers)),
      target_(parameters_.clone()),
      gradient_(at::zeros(parameters_.sizes())),
      online_(network, parameters_, options.batch_size),
      backward_(network.tower, online_.inputs(), online_.pass(), gradient_),
      optimizer_(gradient_, 1, options.max_gradient_norm, options.weight_decay),
      d_linear_(at::zeros({std::ssize(agents_), network.holdings(), options.batch_size})),
      d_weights_(WeightsOf(network.linear, gradient_)),
      learning_rate_(at::zeros({})) {
  for (const int rung : network.actions.choices()) {
    positions_.push_back(static_cast<float>(network.actions.PositionOf(rung)));
  }
}

// A few fixed sizes give the best Sharpe ratio when a full position goes with a forecast that is a
// little larger than usual. The usual size is that of the part of the reward which the forecasts
// explain, so an agent that explains nothing is not emboldened by its own noise.
float HoldingUpdate::RiskAversion(size_t agent) const {
  constexpr float kUsualSizes = 1.25;
  const float* means = DataOf<float>(forecasts_, agent);
  return agents_[agent].risk_aversion.value_or(kUsualSizes * std::max(means[0], 0.0F) *
                                               PerNorm(means[1]));
}

void HoldingUpdate::MeasureForecasts(size_t agent) {
  constexpr float kMemory = 500;  // In updates.
  const int holdings = network_.holdings();
  std::array<float, 2> sums{};
  for (size_t i = 0; i < batch_; ++i) {
    const HoldingSample& sample = samples_[agent * batch_ + i];
    float forecast = 0;
    for (int k = 0; k < holdings; ++k)
      forecast += online_.Outputs(agent, i)[1 + k] / static_cast<float>(holdings);
    sums[0] += sample.importance * forecast * sample.gross[holdings / 2];
    sums[1] += sample.importance * forecast * forecast;
  }
  // Importance weights have no fixed scale, so the batch's means are taken over their sum.
  float weight = 1e-30F;
  for (size_t i = 0; i < batch_; ++i) weight += samples_[agent * batch_ + i].importance;
  auto* means = DataOf<float>(forecasts_, agent);
  for (size_t i = 0; i < sums.size(); ++i) means[i] += (sums[i] / weight - means[i]) / kMemory;
}

// The two ends of a move lead to the same future, unless the next advantage is too small to pay
// for a trade. The rest of the future cancels, so a long horizon adds no noise:
//
//   target = gross reward + discount x clamp(D(s'), -cost, cost)
float HoldingUpdate::AdvantageTarget(size_t agent, size_t i, int holding) const {
  const HoldingSample& sample = samples_[agent * batch_ + i];
  const float gross = sample.gross[holding];
  if (!options_.bootstraps) return gross;
  const HoldingAgent& own = agents_[agent];
  const float next = Charged(sample.online.next, holding);
  const bool trades = std::abs(next) >= own.cost;
  return gross + own.discount * (trades ? std::copysign(own.cost, next)
                                        : Charged(sample.target.next, holding));
}

// The double-Q n-step error of the action that was taken:
//
//   Q_online(s, a) - (return + discount x Q_target(s_n, argmax_a Q_online(s_n, a)))
float HoldingUpdate::ValueError(size_t agent, size_t i) const {
  const HoldingSample& sample = samples_[agent * batch_ + i];
  const Transition& t = sample.transition;
  const ActionSpace& actions = network_.actions;
  const float cost = agents_[agent].cost;
  const auto held = static_cast<float>(actions.PositionOf(t.position));
  const auto later_held = static_cast<float>(actions.PositionOf(t.next_position));
  const int taken =
      actions.TargetOf(network_.side, t.action, t.position) - actions.choices().front();

  // Each is a Q-value before costs, and climbs the ladder of positions from the lowest.
  const float* outputs = online_.Outputs(agent, i);
  float now = outputs[0];
  float chooser = sample.online.last[0];
  float valuer = sample.target.last[0];
  float taken_q = 0;
  float best_q = -INFINITY;
  float later_q = 0;
  for (int choice = 0; choice < std::ssize(positions_); ++choice) {
    if (choice > 0) {
      const float width = positions_[choice] - positions_[choice - 1];
      now += width * Charged(outputs, choice - 1);
      chooser += width * Charged(sample.online.last, choice - 1);
      valuer += width * Charged(sample.target.last, choice - 1);
    }
    // Products take the place of branches here, which the processor could not predict.
    taken_q +=
        static_cast<float>(choice == taken) * (now - cost * std::abs(positions_[choice] - held));
    const float paid = cost * std::abs(positions_[choice] - later_held);
    later_q += static_cast<float>(chooser - paid > best_q) * (valuer - paid - later_q);
    best_q = std::max(best_q, chooser - paid);
  }
  return taken_q - (t.n_step_return + t.discount * later_q);
}

// The derivatives of mean(importance x Huber(error)), for each stream. The value stream's error is
// far noisier and decides no trade, so it counts for less in the layers that the streams share.
void HoldingUpdate::ComputeErrors(size_t agent) {
  constexpr float kValueShare = 0.1;
  const int holdings = network_.holdings();
  const auto limit = static_cast<float>(options_.huber_delta);
  auto* d_head = DataOf<float>(backward_.d_head(), agent);
  auto* d_linear = DataOf<float>(d_linear_, agent);
  float* d_biases = DataOf<float>(gradient_, agent) + network_.linear.bias_offset();
  std::fill_n(d_biases, holdings, 0);
  for (int k = 0; k < holdings; ++k) charges_[k] = RiskAversion(agent) * network_.RiskOf(k);
  if (network_.actions.has_part_sizes()) MeasureForecasts(agent);
  for (size_t i = 0; i < batch_; ++i, d_head += 1 + holdings) {
    const float weight = samples_[agent * batch_ + i].importance / static_cast<float>(batch_);
    const auto slope = [&](float error) { return weight * std::clamp(error, -limit, limit); };
    if (options_.bootstraps)
      d_head[0] = network_.tower_scale * kValueShare * slope(ValueError(agent, i));
    for (int holding = holdings; holding-- > 0;) {
      const float error =
          online_.Outputs(agent, i)[1 + holding] - AdvantageTarget(agent, i, holding);
      errors_[agent * batch_ + i] = error;
      d_linear[holding * batch_ + i] = slope(error);
      d_biases[holding] += slope(error);
      d_head[1 + holding] = network_.tower_scale * slope(error);
    }
  }
}

// A penalty on the norm of all of an input's weights drops that input as a whole (a group lasso).
APEX_VECTORIZED void HoldingUpdate::Penalize(size_t agent, float l1) {
  const HoldingAgent& own = agents_[agent];
  const float* weights = DataOf<float>(parameters_, agent);
  auto* gradient = DataOf<float>(gradient_, agent);
  const float linear = l1 * own.penalty;
  const float head = linear * own.tower * network_.tower_scale;
  const float tower = head * static_cast<float>(network_.sees_position() ? network_.holdings() : 1);
  const int64_t inputs = network_.tower.inputs;
  const float* factors = own.input_factors.data();

  std::vector<float>& pull = scratch_;
  pull.assign(inputs, 0);
  for (int64_t row = 0; row < layers_[0].bias_offset(); row += inputs) {
    for (int64_t i = 0; i < inputs; ++i) pull[i] += weights[row + i] * weights[row + i];
  }
  for (int64_t i = 0; i < inputs; ++i) pull[i] = tower * factors[i] * PerNorm(pull[i]);
  for (int64_t row = 0; row < layers_[0].bias_offset(); row += inputs) {
    for (int64_t i = 0; i < inputs; ++i) {
      gradient[row + i] = gradient[row + i] * Sign(factors[i]) + pull[i] * weights[row + i];
    }
  }

  for (const Layer& layer : std::span(layers_).subspan(1)) {
    for (int64_t row = layer.offset; row < layer.bias_offset(); row += layer.inputs) {
      const float* values = weights + row;
      const float per_weight =
          (&layer == &layers_.back() ? head : tower) * PerNorm(Dot(values, values, layer.inputs));
      for (int64_t i = 0; i < layer.inputs; ++i) gradient[row + i] += per_weight * values[i];
    }
  }
  // The linear path has D's bias, so the head's stays at 0.
  std::fill(gradient + layers_.back().bias_offset() + 1, gradient + layers_.back().end(), 0);

  const Layer& path = network_.linear;
  for (int64_t holding = 0; holding < path.outputs; ++holding) {
    const int64_t row = path.offset + holding * inputs;
    for (int64_t i = 0; i < inputs; ++i) {
      gradient[row + i] =
          gradient[row + i] * Sign(factors[i]) + linear * factors[i] * Sign(weights[row + i]);
    }
    const int64_t bias = path.bias_offset() + holding;
    gradient[bias] += linear / 2 * Sign(weights[bias]);
  }
}

std::span<const float> HoldingUpdate::Step(float learning_rate, float l1) {
  online_.Run();
  for (size_t agent = 0; agent < agents_.size(); ++agent) ComputeErrors(agent);
  backward_.Run(online_.towers());
  to_weights_.Run(d_weights_, d_linear_, online_.inputs());
  for (size_t agent = 0; agent < agents_.size(); ++agent) Penalize(agent, l1);
  *learning_rate_.data_ptr<float>() = learning_rate;
  optimizer_.Step(0, parameters_, learning_rate_);
  return errors_;
}

void HoldingUpdate::MoveTarget(double tau) {
  target_.lerp_(parameters_, tau);
  ++target_moves_;
}

at::Tensor HoldingUpdate::Weights() const {
  at::Tensor weights = at::zeros({std::ssize(agents_), network_.PublishedShape().Size()});
  for (size_t agent = 0; agent < agents_.size(); ++agent) {
    const std::span<const float> own(DataOf<float>(parameters_, agent), network_.Size());
    std::ranges::copy(network_.Publish(own, agents_[agent].cost, RiskAversion(agent)),
                      DataOf<float>(weights, agent));
  }
  return weights;
}

void HoldingUpdate::Clear(int agent) {
  parameters_.select(0, agent).zero_();
  target_.select(0, agent).zero_();
  forecasts_.select(0, agent).zero_();
  optimizer_.Clear(agent);
}

std::vector<at::Tensor> HoldingUpdate::State() const {
  std::vector<at::Tensor> state = optimizer_.State(0);
  state.insert(state.begin(), {parameters_, target_});
  if (network_.actions.has_part_sizes()) state.push_back(forecasts_);
  return state;
}

UpdateVitals HoldingUpdate::Vitals() const {
  UpdateVitals vitals{.gradient_norm = optimizer_.norm().mean().item<double>()};
  const auto count = static_cast<double>(errors_.size());
  for (size_t i = 0; i < errors_.size(); ++i) {
    const double size = std::abs(errors_[i]);
    const double quadratic = std::min(size, options_.huber_delta);
    vitals.loss += samples_[i].importance * quadratic * (size - quadratic / 2) / count;
    vitals.td_error += size / count;
    const float* outputs = online_.Outputs(i / batch_, i % batch_);
    vitals.q_value += (outputs[0] + outputs[1]) / count;
  }
  return vitals;
}

}  // namespace apex
