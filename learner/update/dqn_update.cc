#include "learner/update/dqn_update.h"

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/clamp.h>
#include <ATen/ops/div.h>
#include <ATen/ops/gather.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/max.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/sign.h>
#include <ATen/ops/threshold_backward.h>
#include <ATen/ops/zeros.h>

namespace apex {
namespace {

// Vector code rounds differently from the scalar code that finishes an array. With each agent's row
// padded to whole vectors, its result does not depend on its place in the group, or on the group's
// size.
int64_t PaddedSize(const NetworkShape& shape) { return (shape.TowerSize() + 63) / 64 * 64; }

TorchTowers CopyTower(const NetworkShape& shape, const at::Tensor& weights, int tower) {
  const at::Tensor padded = at::zeros({weights.size(0), PaddedSize(shape)}, weights.options());
  padded.narrow(1, 0, shape.TowerSize()).copy_(weights.chunk(shape.towers, 1)[tower]);
  return {shape, padded, padded.size(0), padded.stride(0)};
}

}  // namespace

DqnUpdate::DqnUpdate(const NetworkShape& shape, const at::Tensor& weights,
                     const at::Tensor& input_penalties, const UpdateOptions& options)
    : options_(options),
      twin_(shape.towers == 2),
      tower_size_(shape.TowerSize()),
      backend_{weights.device()},
      towers_{CopyTower(shape, weights, 0), CopyTower(shape, weights, shape.towers - 1)},
      online_pass_(backend_, shape, weights.size(0),
                   int64_t{options.batch_size} * (options.bootstraps ? 2 : 1)),
      target_pass_(backend_, shape, weights.size(0), options.batch_size) {
  const int64_t agents = weights.size(0);
  const int64_t batch = options.batch_size;
  const auto zeros = [&](at::IntArrayRef sizes) { return at::zeros(sizes, weights.options()); };
  for (AdamState& state : adam_) {
    state = {zeros({agents, PaddedSize(shape)}), zeros({agents, PaddedSize(shape)}), zeros({})};
  }
  for (at::Tensor* row : {&best_q_, &next_value_, &targets_, &td_errors_, &d_chosen_}) {
    *row = zeros({agents, 1, batch});
  }
  best_action_ = best_q_.to(at::kLong);
  batch_ = {zeros({agents, batch * (options.bootstraps ? 2 : 1), shape.inputs}),
            best_action_.clone(),
            best_q_.clone(),
            best_q_.clone(),
            best_q_.clone(),
            zeros({}),
            zeros({}),
            target_pass_.q()};
  next_states_ = batch_.observations.slice(1, batch);
  next_q_ = online_pass_.q().slice(2, batch);
  undueling_ = online_pass_.dueling().div(batch);
  d_q_ = zeros({agents, shape.actions, batch});
  d_q_transposed_ = d_q_.mT();
  ones_ = zeros({agents, 1, batch}).fill_(1);
  gradient_ = zeros({agents, PaddedSize(shape)});
  const TorchTowers gradients(shape, gradient_, agents, gradient_.stride(0));
  const std::vector<Layer> layers = shape.Layers();
  backward_.resize(layers.size());
  for (size_t i = 0; i < layers.size(); ++i) {
    Backward& layer = backward_[i];
    const int64_t outputs = layers[i].outputs;
    layer.input =
        (i == 0 ? batch_.observations : online_pass_.outputs()[i - 1]).narrow(1, 0, batch);
    layer.d_output = zeros({agents, batch, outputs});
    layer.d_output_transposed = layer.d_output.mT();
    layer.d_weights = gradients.weights[i];
    layer.d_biases = gradients.biases[i];
  }
  input_penalties_ =
      input_penalties.unsqueeze(1).to(weights.device(), at::kFloat, false, /*copy=*/true);
  penalties_ = input_penalties_.clone();
  signs_ = zeros(backward_.front().d_weights.sizes());
  norm_ = zeros({agents, 1});
  clip_ = zeros({agents, 1});
}

// The double-Q n-step target: the online network chooses the next action, and the other values it.
//
//   target = return + discount * Q_target(s', argmax_a Q_online(s', a))
//   error  = Q_online(s, a) - target
void DqnUpdate::ComputeTdErrors(const TorchTowers& online) {
  const at::Tensor& q = online_pass_.Run(online, batch_.observations);
  if (options_.bootstraps) {
    at::max_out(best_q_, best_action_, next_q_, 1, true);
    at::gather_out(next_value_, batch_.target_q, 1, best_action_);
  }
  at::mul_out(targets_, batch_.discounts, next_value_).add_(batch_.returns);
  at::gather_out(td_errors_, q, 1, batch_.actions).sub_(targets_);
}

// The gradient of mean(weight * Huber(error)). Huber's derivative is the error, clamped.
void DqnUpdate::Backpropagate(const TorchTowers& online) {
  at::clamp_out(d_chosen_, td_errors_, -options_.huber_delta, options_.huber_delta)
      .mul_(batch_.weights);
  d_q_.zero_().scatter_(1, batch_.actions, d_chosen_);
  to_d_head_.Run(backward_.back().d_output, d_q_transposed_, undueling_);
  for (size_t i = backward_.size(); i-- > 0;) {
    Backward& layer = backward_[i];
    layer.to_weights.Run(layer.d_weights, layer.d_output_transposed, layer.input);
    layer.to_biases.Run(layer.d_biases, ones_, layer.d_output);
    if (i == 0) break;
    at::Tensor& d_input = backward_[i - 1].d_output;
    layer.to_input.Run(d_input, layer.d_output, online.weights[i]);
    at::threshold_backward_out(d_input, d_input, layer.input, 0);
  }
}

void DqnUpdate::Penalize(const TorchTowers& online) {
  at::sign_out(signs_, online.weights.front());
  backward_.front().d_weights.addcmul_(signs_,
                                       at::mul_out(penalties_, input_penalties_, batch_.l1));
}

// gradient *= min(1, max norm / its norm)
void DqnUpdate::Clip() {
  at::linalg_vector_norm_out(norm_, gradient_, 2, 1, true);
  gradient_.mul_(at::div_out(clip_, norm_, options_.max_gradient_norm).clamp_min_(1).reciprocal_());
}

const at::Tensor& DqnUpdate::Step(int tower, TargetQ target_q) {
  const TorchTowers& online = towers_[tower];
  if (options_.bootstraps && target_q == TargetQ::kCompute) EvaluateTarget(tower);
  ComputeTdErrors(online);
  Backpropagate(online);
  Penalize(online);
  Clip();
  const AdamState& adam = adam_[tower];
  adam.steps.add_(1);
  at::_fused_adamw_(online.parameters, gradient_, adam.mean, adam.square, {}, adam.steps,
                    batch_.learning_rate, /*beta1=*/0.9, /*beta2=*/0.999, options_.weight_decay,
                    /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
  return td_errors_;
}

void DqnUpdate::MoveTarget(double tau) {
  if (!twin_) towers_[1].parameters.lerp_(towers_[0].parameters, tau);
  ++target_moves_;
}

at::Tensor DqnUpdate::Weights() const {
  const auto unpadded = [&](int tower) {
    return towers_[tower].parameters.narrow(1, 0, tower_size_);
  };
  return twin_ ? at::cat({unpadded(0), unpadded(1)}, 1) : unpadded(0);
}

std::vector<at::Tensor> DqnUpdate::State() const {
  std::vector<at::Tensor> state;
  for (size_t i = 0; i < towers_.size(); ++i) {
    state.push_back(towers_[i].parameters);
    if (i == 0 || twin_)
      state.insert(state.end(), {adam_[i].mean, adam_[i].square, adam_[i].steps});
  }
  return state;
}

UpdateVitals DqnUpdate::Vitals() const {
  const auto mean = [](const at::Tensor& values) { return values.mean().item<double>(); };
  const at::Tensor size = td_errors_.abs();
  const at::Tensor quadratic = size.clamp_max(options_.huber_delta);
  return {mean(quadratic.mul(size.sub(quadratic, 0.5)).mul(batch_.weights)), mean(size),
          mean(td_errors_.add(targets_)), mean(norm_)};
}

void DqnUpdate::Clear(int agent) {
  for (size_t i = 0; i < towers_.size(); ++i) {
    for (const at::Tensor& state : {towers_[i].parameters, adam_[i].mean, adam_[i].square}) {
      state.select(0, agent).zero_();
    }
  }
}

}  // namespace apex
