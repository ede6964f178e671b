#include "learner/update/dqn_update.h"

#include <ATen/ATen.h>
#include <gtest/gtest.h>

#include <cmath>

namespace apex {
namespace {

constexpr int kAgents = 3;
constexpr int kBatch = 16;

// One agent's tower, in the usual way. Q is [rows, actions].
at::Tensor ReferenceQ(const NetworkShape& shape, const at::Tensor& parameters, at::Tensor x) {
  for (const Layer& layer : shape.Layers()) {
    if (layer.offset > 0) x = x.relu();
    x = at::linear(
        x,
        parameters.slice(0, layer.offset, layer.bias_offset()).view({layer.outputs, layer.inputs}),
        parameters.slice(0, layer.bias_offset(), layer.end()));
  }
  const at::Tensor advantages = x.slice(1, 1);
  return x.slice(1, 0, 1) + advantages - advantages.mean(1, true);
}

at::Tensor Penalties(const NetworkShape& shape) {
  return at::arange(kAgents * shape.inputs, at::kFloat).remainder(5).view({kAgents, -1});
}

struct StepOptions {
  double learning_rate;
  double l1;
  int tower;
};

// One agent, trained by autograd and AdamW's formulas.
class Reference {
 public:
  Reference(NetworkShape shape, const at::Tensor& weights, const UpdateOptions& options)
      : shape_(std::move(shape)), options_(options) {
    const std::vector<at::Tensor> parts = weights.chunk(shape_.towers);
    for (const at::Tensor& part : {parts.front(), parts.back()}) {
      towers_.push_back({part.clone(), at::zeros_like(part), at::zeros_like(part)});
    }
  }

  at::Tensor weights(int tower) const { return towers_[tower].weights; }
  void MoveTarget(double tau) {
    towers_[1].weights = (1 - tau) * towers_[1].weights + tau * towers_[0].weights;
  }

  // The TD errors and the clipped gradient.
  std::pair<at::Tensor, at::Tensor> Step(const Batch& batch, int agent, const StepOptions& step) {
    Tower& tower = towers_[step.tower];
    const at::Tensor states = batch.observations[agent].slice(0, 0, kBatch);
    at::Tensor target = batch.returns[agent][0];
    if (options_.bootstraps) {
      const at::Tensor next = batch.observations[agent].slice(0, kBatch);
      const at::Tensor best = ReferenceQ(shape_, tower.weights, next).argmax(1, true);
      target =
          target + batch.discounts[agent][0] *
                       ReferenceQ(shape_, weights(1 - step.tower), next).gather(1, best).squeeze(1);
    }
    const at::Tensor leaf = tower.weights.clone().requires_grad_();
    const at::Tensor q =
        ReferenceQ(shape_, leaf, states).gather(1, batch.actions[agent].t()).squeeze(1);
    const Layer first = shape_.Layers().front();
    const at::Tensor penalized =
        leaf.slice(0, 0, first.bias_offset()).view({first.outputs, -1}) * Penalties(shape_)[agent];
    ((batch.weights[agent][0] *
      at::huber_loss(q, target, at::Reduction::None, options_.huber_delta))
         .mean() +
     step.l1 * penalized.abs().sum())
        .backward();
    const at::Tensor gradient =
        leaf.grad() * std::min(1.0, options_.max_gradient_norm / leaf.grad().norm().item<double>());

    ++tower.steps;
    tower.mean = 0.9 * tower.mean + 0.1 * gradient;
    tower.square = 0.999 * tower.square + 0.001 * gradient * gradient;
    tower.weights = tower.weights * (1 - step.learning_rate * options_.weight_decay) -
                    step.learning_rate * tower.mean / (1 - std::pow(0.9, tower.steps)) /
                        ((tower.square / (1 - std::pow(0.999, tower.steps))).sqrt() + 1e-8);
    return {(q - target).detach(), gradient};
  }

 private:
  struct Tower {
    at::Tensor weights, mean, square;
    int steps = 0;
  };
  NetworkShape shape_;
  UpdateOptions options_;
  std::vector<Tower> towers_;
};

double Distance(const at::Tensor& a, const at::Tensor& b) {
  return (a.cpu() - b).abs().max().item<double>();
}

void ExpectAgreement(const NetworkShape& shape, const UpdateOptions& options,
                     at::Device device = at::kCPU) {
  at::manual_seed(1);
  const at::Tensor weights = 0.4 * at::randn({kAgents, shape.Size()});
  DqnUpdate update(shape, weights.to(device), Penalties(shape), options);
  std::vector<Reference> references;
  references.reserve(kAgents);
  for (int agent = 0; agent < kAgents; ++agent)
    references.emplace_back(shape, weights[agent], options);
  for (int i = 0; i < 12; ++i) {
    const std::array<int64_t, 3> size = {kAgents, 1, kBatch};
    // The agents' gradients differ in size, so that some are clipped and some are not.
    const Batch batch{at::randn({kAgents, options.bootstraps ? 2 * kBatch : kBatch, shape.inputs}),
                      at::randint(shape.actions, size, at::kLong),
                      2 * at::randn(size),
                      at::rand(size),
                      at::rand(size) * at::tensor({0.1F, 1.0F, 10.0F}).view({kAgents, 1, 1}),
                      {},
                      {},
                      {}};
    const StepOptions step{0.01, 0.002 * i, shape.towers == 2 ? i % 3 % 2 : 0};
    for (const auto part : {&Batch::observations, &Batch::actions, &Batch::returns,
                            &Batch::discounts, &Batch::weights}) {
      (update.batch().*part).copy_(batch.*part);
    }
    update.batch().learning_rate.fill_(step.learning_rate);
    update.batch().l1.fill_(step.l1);
    const at::Tensor errors = update.Step(step.tower);
    const double tau = i % 4 == 3 ? 1 : 0.3;
    update.MoveTarget(tau);
    for (int agent = 0; agent < kAgents; ++agent) {
      Reference& reference = references[agent];
      const auto [expected_errors, gradient] = reference.Step(batch, agent, step);
      if (shape.towers == 1) reference.MoveTarget(tau);
      ASSERT_LT(Distance(errors[agent][0], expected_errors), 2e-4) << i;
      ASSERT_LT(Distance(update.gradient()[agent], gradient), 2e-4) << i;
      for (int tower = 0; tower < shape.towers; ++tower) {
        ASSERT_LT(
            Distance(update.Weights()[agent].chunk(shape.towers)[tower], reference.weights(tower)),
            2e-4)
            << i;
      }
    }
  }
}

constexpr UpdateOptions kOptions{kBatch, true, 1.5, 2, 0.5};

TEST(DqnUpdate, AgreesWithAutograd) { ExpectAgreement({6, {12, 10}, 3, 1}, kOptions); }

TEST(DqnUpdate, AgreesWithAutogradForTwins) { ExpectAgreement({6, {9, 8, 7}, 3, 2}, kOptions); }

TEST(DqnUpdate, AgreesWithAutogradWhereALayerIsOneWide) {
  ExpectAgreement({1, {5, 1, 4}, 3, 1}, kOptions);
  ExpectAgreement({3, {1}, 2, 1}, kOptions);
}

TEST(DqnUpdate, AgreesWithAutogradWithoutNextStates) {
  UpdateOptions options = kOptions;
  options.bootstraps = false;
  ExpectAgreement({4, {35}, 2, 1}, options);
}

TEST(DqnUpdate, AgreesWithAutogradOnCuda) {
  if (!at::hasCUDA()) GTEST_SKIP() << "needs a CUDA build of LibTorch and a GPU";
  ExpectAgreement({6, {12, 10}, 3, 1}, kOptions, at::kCUDA);
}

}  // namespace
}  // namespace apex
