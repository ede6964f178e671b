#include "learner/update/dqn_update.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/clamp.h>
#include <ATen/ops/gather.h>
#include <ATen/ops/max.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/sign.h>
#include <ATen/ops/zeros.h>

namespace apex {
namespace {

TorchTowers CopyTower(const NetworkShape& shape, const at::Tensor& weights, int tower) {
  const at::Tensor padded =
      at::zeros({weights.size(0), PaddedSize(shape.TowerSize())}, weights.options());
  padded.narrow(1, 0, shape.TowerSize()).copy_(weights.chunk(shape.towers, 1)[tower]);
  return {shape, padded, padded.size(0), padded.stride(0)};
}

Batch MakeBatch(const UpdateOptions& options, int64_t inputs, const at::Tensor& target_q) {
  const int64_t agents = target_q.size(0);
  const int64_t size = options.batch_size;
  const at::Tensor row = target_q.new_zeros({agents, 1, size});
  return {row.new_zeros({agents, size * (options.bootstraps ? 2 : 1), inputs}),
          row.to(at::kLong),
          row.clone(),
          row.clone(),
          row.clone(),
          row.new_zeros({}),
          row.new_zeros({}),
          target_q};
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
      target_pass_(backend_, shape, weights.size(0), options.batch_size),
      batch_(MakeBatch(options, shape.inputs, target_pass_.q())),
      gradient_(weights.new_zeros(towers_[0].parameters.sizes())),
      backward_(shape, batch_.observations.narrow(1, 0, options.batch_size), online_pass_,
                gradient_),
      optimizer_(gradient_, shape.towers, options.max_gradient_norm, options.weight_decay) {
  const int64_t agents = weights.size(0);
  const int64_t batch = options.batch_size;
  const auto zeros = [&](at::IntArrayRef sizes) { return at::zeros(sizes, weights.options()); };
  for (at::Tensor* row : {&best_q_, &next_value_, &targets_, &td_errors_, &d_chosen_}) {
    *row = zeros({agents, 1, batch});
  }
  best_action_ = best_q_.to(at::kLong);
  next_states_ = batch_.observations.slice(1, batch);
  next_q_ = online_pass_.q().slice(2, batch);
  undueling_ = online_pass_.dueling().div(batch);
  d_q_ = zeros({agents, shape.actions, batch});
  d_q_transposed_ = d_q_.mT();
  input_penalties_ =
      input_penalties.unsqueeze(1).to(weights.device(), at::kFloat, false, /*copy=*/true);
  penalties_ = input_penalties_.clone();
  signs_ = zeros(backward_.d_first_weights().sizes());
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
  to_d_head_.Run(backward_.d_head(), d_q_transposed_, undueling_);
  backward_.Run(online);
}

void DqnUpdate::Penalize(const TorchTowers& online) {
  at::sign_out(signs_, online.weights.front());
  backward_.d_first_weights().addcmul_(signs_,
                                       at::mul_out(penalties_, input_penalties_, batch_.l1));
}

const at::Tensor& DqnUpdate::Step(int tower, TargetQ target_q) {
  const TorchTowers& online = towers_[tower];
  if (options_.bootstraps && target_q == TargetQ::kCompute) EvaluateTarget(tower);
  ComputeTdErrors(online);
  Backpropagate(online);
  Penalize(online);
  optimizer_.Step(tower, online.parameters, batch_.learning_rate);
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
  for (const int tower : {0, 1}) {
    state.push_back(towers_[tower].parameters);
    if (tower == 0 || twin_) std::ranges::copy(optimizer_.State(tower), std::back_inserter(state));
  }
  return state;
}

UpdateVitals DqnUpdate::Vitals() const {
  const auto mean = [](const at::Tensor& values) { return values.mean().item<double>(); };
  const at::Tensor size = td_errors_.abs();
  const at::Tensor quadratic = size.clamp_max(options_.huber_delta);
  return {mean(quadratic.mul(size.sub(quadratic, 0.5)).mul(batch_.weights)), mean(size),
          mean(td_errors_.add(targets_)), mean(optimizer_.norm())};
}

void DqnUpdate::Clear(int agent) {
  for (const TorchTowers& tower : towers_) tower.parameters.select(0, agent).zero_();
  optimizer_.Clear(agent);
}

}  // namespace apex
