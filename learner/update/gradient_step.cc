#include "learner/update/gradient_step.h"

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/div.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/threshold_backward.h>

namespace apex {

BackwardPass::BackwardPass(const NetworkShape& shape, const at::Tensor& states,
                           const ForwardPass<TorchBackend>& forward, const at::Tensor& gradient)
    : ones_(states.new_ones({states.size(0), 1, states.size(1)})),
      layers_(shape.hidden.size() + 1) {
  const int64_t agents = states.size(0);
  const int64_t batch = states.size(1);
  const TorchTowers gradients(shape, gradient, agents, gradient.stride(0));
  for (size_t i = 0; i < layers_.size(); ++i) {
    Backward& layer = layers_[i];
    layer.input = i == 0 ? states : forward.outputs()[i - 1].narrow(1, 0, batch);
    layer.d_output = states.new_zeros({agents, batch, forward.outputs()[i].size(2)});
    layer.d_output_transposed = layer.d_output.mT();
    layer.d_weights = gradients.weights[i];
    layer.d_biases = gradients.biases[i];
  }
}

void BackwardPass::Run(const TorchTowers& towers) {
  for (size_t i = layers_.size(); i-- > 0;) {
    Backward& layer = layers_[i];
    layer.to_weights.Run(layer.d_weights, layer.d_output_transposed, layer.input);
    layer.to_biases.Run(layer.d_biases, ones_, layer.d_output);
    if (i == 0) break;
    at::Tensor& d_input = layers_[i - 1].d_output;
    layer.to_input.Run(d_input, layer.d_output, towers.weights[i]);
    at::threshold_backward_out(d_input, d_input, layer.input, 0);
  }
}

Optimizer::Optimizer(const at::Tensor& gradient, int networks, double max_norm, double weight_decay)
    : max_norm_(max_norm),
      weight_decay_(weight_decay),
      gradient_(gradient),
      norm_(gradient.new_zeros({gradient.size(0), 1})),
      clip_(norm_.clone()),
      states_(networks) {
  // The number of steps is on the device too, so that a captured step goes on counting.
  const auto zeros = [&](at::IntArrayRef sizes) { return gradient.new_zeros(sizes); };
  for (auto& state : states_) state = {zeros(gradient.sizes()), zeros(gradient.sizes()), zeros({})};
}

void Optimizer::Step(int network, const at::Tensor& parameters, const at::Tensor& learning_rate) {
  // gradient *= min(1, max norm / its norm)
  at::linalg_vector_norm_out(norm_, gradient_, 2, 1, true);
  gradient_.mul_(at::div_out(clip_, norm_, max_norm_).clamp_min_(1).reciprocal_());

  const std::vector<at::Tensor>& state = states_[network];
  state[2].add_(1);
  at::_fused_adamw_(parameters, gradient_, state[0], state[1], {}, state[2], learning_rate,
                    /*beta1=*/0.9, /*beta2=*/0.999, weight_decay_, /*eps=*/1e-8, /*amsgrad=*/false,
                    /*maximize=*/false);
}

void Optimizer::Clear(int agent) {
  for (const auto& state : states_) {
    state[0].select(0, agent).zero_();
    state[1].select(0, agent).zero_();
  }
}

}  // namespace apex
