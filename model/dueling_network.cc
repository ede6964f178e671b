#include "model/dueling_network.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/ones.h>

namespace apex {

Towers::Towers(const NetworkShape& shape, at::Tensor parameters)
    : parameters(std::move(parameters)) {
  for (const Layer& layer : shape.Layers()) {
    weights.push_back(this->parameters.slice(1, layer.offset, layer.bias_offset())
                          .unflatten(1, {layer.outputs, layer.inputs}));
    transposed_weights.push_back(weights.back().mT());
    biases.push_back(this->parameters.slice(1, layer.bias_offset(), layer.end()).unsqueeze(1));
  }
}

ForwardPass::ForwardPass(const NetworkShape& shape, int agents, int rows, at::Device device) {
  const int actions = shape.actions;
  for (const Layer& layer : shape.Layers()) {
    const bool hidden = layers_.size() < shape.hidden.size();
    outputs_.push_back(at::empty({agents, rows, layer.outputs}, device));
    layers_.emplace_back(hidden ? Product::Then::kRelu : Product::Then::kNothing);
  }
  head_transposed_ = outputs_.back().mT();
  q_ = at::empty({agents, actions, rows}, device);
  // Q = V + A - mean(A)
  dueling_ = at::cat({at::ones({actions, 1}), at::eye(actions).sub(1.0 / actions)}, 1)
                 .to(device)
                 .repeat({agents, 1, 1});
}

const at::Tensor& ForwardPass::Run(const Towers& towers, const at::Tensor& inputs) {
  for (size_t i = 0; i < layers_.size(); ++i) {
    layers_[i].Run(outputs_[i], i == 0 ? inputs : outputs_[i - 1], towers.transposed_weights[i],
                   towers.biases[i]);
  }
  to_q_.Run(q_, dueling_, head_transposed_);
  return q_;
}

}  // namespace apex
