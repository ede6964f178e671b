#include "learner/update/gradient_step.h"

#include <ATen/ops/_fused_adamw.h>

namespace apex {

BackwardPass::BackwardPass(const NetworkShape& shape, const at::Tensor& states,
                           const ForwardPass<TorchBackend>& forward, const at::Tensor& gradient)
    : layers_(shape.hidden.size() + 1) {
  const int64_t agents = states.size(0);
  const int64_t batch = states.size(1);
  const TorchTowers gradients(shape, gradient, agents, gradient.stride(0));
  for (size_t i = 0; i < layers_.size(); ++i) {
    Backward& layer = layers_[i];
    layer.input = i == 0 ? states : forward.outputs()[i - 1].narrow(1, 0, batch);
    if (i > 0) layers_[i - 1].output = layer.input;
    layer.d_output = states.new_zeros({agents, batch, forward.outputs()[i].size(2)});
    layer.d_output_transposed = layer.d_output.mT();
    layer.d_weights = gradients.weights[i];
    layer.d_biases = gradients.biases[i];
  }
}

void BackwardPass::Run(const TorchTowers& towers) {
  for (size_t i = layers_.size(); i-- > 0;) {
    Backward& layer = layers_[i];
    ThroughReluAndBias(layer.d_output, layer.output, layer.d_biases);
    layer.to_weights.Run(layer.d_weights, layer.d_output_transposed, layer.input);
    if (i > 0) layer.to_input.Run(layers_[i - 1].d_output, layer.d_output, towers.weights[i]);
  }
}

Optimizer::Optimizer(const at::Tensor& gradient, int networks, double max_norm, double weight_decay)
    : max_norm_(max_norm),
      weight_decay_(weight_decay),
      gradient_(gradient),
      norm_(gradient.new_zeros({gradient.size(0), 1})),
      states_(networks) {
  // The number of steps is on the device too, so that a captured step goes on counting.
  const auto zeros = [&](at::IntArrayRef sizes) { return gradient.new_zeros(sizes); };
  for (auto& state : states_) state = {zeros(gradient.sizes()), zeros(gradient.sizes()), zeros({})};
}

void Optimizer::Step(int network, const at::Tensor& parameters, const at::Tensor& learning_rate) {
  ClipNorms(gradient_, max_norm_, norm_);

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
