#include "learner/dqn_update.h"

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/clamp.h>
#include <ATen/ops/div.h>
#include <ATen/ops/gather.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/max.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/sign.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/threshold_backward.h>
#include <ATen/ops/zeros.h>

namespace apex {
namespace {

// Vector code rounds differently from the scalar code that finishes an array. With each agent's row
// padded to whole vectors, its result does not depend on its place in the group, or on the group's
// size.
int64_t PaddedSize(const NetworkShape& shape) { return (shape.TowerSize() + 63) / 64 * 64; }

Towers CopyTower(const NetworkShape& shape, const at::Tensor& weights, int tower) {
  const at::Tensor padded = at::zeros({weights.size(0), PaddedSize(shape)}, weights.options());
  padded.narrow(1, 0, shape.TowerSize()).copy_(weights.chunk(shape.towers, 1)[tower]);
  return {shape, padded};
}

}  // namespace

DqnUpdate::DqnUpdate(const NetworkShape& shape, const at::Tensor& weights,
                     const at::Tensor& input_penalties, const UpdateOptions& options)
    : options_(options),
      twin_(shape.towers == 2),
      tower_size_(shape.TowerSize()),
      towers_{CopyTower(shape, weights, 0), CopyTower(shape, weights, shape.towers - 1)},
      online_pass_(shape, static_cast<int>(weights.size(0)),
                   options.batch_size * (options.bootstraps ? 2 : 1), weights.device()),
      target_pass_(shape, static_cast<int>(weights.size(0)), options.batch_size, weights.device()) {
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
  undueling_ = online_pass_.dueling().mT().div(batch).contiguous();
  d_q_ = zeros({agents, shape.actions, batch});
  d_head_ = zeros({agents, 1 + shape.actions, batch});
  for (const at::Tensor& hidden : online_pass_.hidden()) {
    state_hidden_.push_back(hidden.narrow(1, 0, batch));
    d_hidden_.push_back(zeros(state_hidden_.back().sizes()));
    d_hidden_transposed_.push_back(d_hidden_.back().mT());
  }
  d_hidden_transposed_.push_back(d_head_);
  d_hidden_.push_back(d_head_.mT());
  for (const Layer& layer : shape.Layers()) {
    d_parts_.push_back(
        d_weights_.emplace_back(zeros({agents, layer.outputs, layer.inputs})).flatten(1));
    d_parts_.push_back(d_biases_.emplace_back(zeros({agents, layer.outputs})));
  }
  d_parts_.push_back(zeros({agents, PaddedSize(shape) - shape.TowerSize()}));
  input_penalties_ =
      input_penalties.unsqueeze(1).to(weights.device(), at::kFloat, false, /*copy=*/true);
  signs_ = zeros(d_weights_.front().sizes());
  gradient_ = zeros({agents, PaddedSize(shape)});
  norm_ = zeros({agents, 1});
  clip_ = zeros({agents, 1});
}

// The double-Q n-step target: the online network chooses the next action, and the other values it.
//
//   target = return + discount * Q_target(s', argmax_a Q_online(s', a))
//   error  = Q_online(s, a) - target
void DqnUpdate::ComputeTdErrors(const Batch& batch, const Towers& online, const Towers& target) {
  const int64_t size = options_.batch_size;
  const at::Tensor& q = online_pass_.Run(online, batch.observations);
  if (options_.bootstraps) {
    at::max_out(best_q_, best_action_, q.narrow(2, size, size), 1, true);
    at::gather_out(next_value_, target_pass_.Run(target, batch.observations.narrow(1, size, size)),
                   1, best_action_);
  }
  at::mul_out(targets_, batch.discounts, next_value_).add_(batch.returns);
  at::gather_out(td_errors_, q, 1, batch.actions).sub_(targets_);
}

// The gradient of mean(weight * Huber(error)). Huber's derivative is the error, clamped.
void DqnUpdate::Backpropagate(const Batch& batch, const Towers& online) {
  at::clamp_out(d_chosen_, td_errors_, -options_.huber_delta, options_.huber_delta)
      .mul_(batch.weights);
  d_q_.zero_().scatter_(1, batch.actions, d_chosen_);
  at::bmm_out(d_head_, undueling_, d_q_);
  for (size_t layer = d_weights_.size(); layer-- > 0;) {
    const at::Tensor input = layer == 0 ? batch.observations.narrow(1, 0, options_.batch_size)
                                        : state_hidden_[layer - 1];
    at::bmm_out(d_weights_[layer], d_hidden_transposed_[layer], input);
    at::sum_out(d_biases_[layer], d_hidden_[layer], 1);
    if (layer == 0) break;
    at::Tensor& d_input = d_hidden_[layer - 1];
    at::bmm_out(d_input, d_hidden_[layer], online.weights[layer]);
    at::threshold_backward_out(d_input, d_input, input, 0);
  }
}

void DqnUpdate::Penalize(const Towers& online, double l1) {
  at::sign_out(signs_, online.weights.front());
  d_weights_.front().addcmul_(signs_, input_penalties_, l1);
}

// gradient *= min(1, max norm / its norm)
void DqnUpdate::Clip() {
  at::linalg_vector_norm_out(norm_, gradient_, 2, 1, true);
  gradient_.mul_(at::div_out(clip_, norm_, options_.max_gradient_norm).clamp_min_(1).reciprocal_());
}

const at::Tensor& DqnUpdate::Step(const Batch& batch, const StepOptions& step) {
  const Towers& online = towers_[step.tower];
  ComputeTdErrors(batch, online, towers_[1 - step.tower]);
  Backpropagate(batch, online);
  if (step.l1 > 0) Penalize(online, step.l1);
  at::cat_out(gradient_, d_parts_, 1);
  Clip();
  const AdamState& adam = adam_[step.tower];
  adam.steps.add_(1);
  at::_fused_adamw_(online.parameters, gradient_, adam.mean, adam.square, {}, adam.steps,
                    step.learning_rate, /*beta1=*/0.9, /*beta2=*/0.999, options_.weight_decay,
                    /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
  return td_errors_;
}

void DqnUpdate::MoveTarget(double tau) {
  if (!twin_) towers_[1].parameters.lerp_(towers_[0].parameters, tau);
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

UpdateVitals DqnUpdate::Vitals(const Batch& batch) const {
  const auto mean = [](const at::Tensor& values) { return values.mean().item<double>(); };
  const at::Tensor size = td_errors_.abs();
  const at::Tensor quadratic = size.clamp_max(options_.huber_delta);
  return {mean(quadratic.mul(size.sub(quadratic, 0.5)).mul(batch.weights.to(size.device()))),
          mean(size), mean(td_errors_.add(targets_)), mean(norm_)};
}

void DqnUpdate::Clear(int agent) {
  for (size_t i = 0; i < towers_.size(); ++i) {
    for (const at::Tensor& state : {towers_[i].parameters, adam_[i].mean, adam_[i].square}) {
      state.select(0, agent).zero_();
    }
  }
}

}  // namespace apex
