// The forward pass of a stack of towers, one for each agent, on preallocated tensors. Actors, the
// update, validation and signals all use it.
//
// The update needs LibTorch's tensors. The others are spared loading LibTorch, which takes longer
// than most commands' work. So the tensors come from a Backend, which has:
//
//   Tensor                                floats [agents, rows, columns]; copies share memory
//   Product                               as CpuProduct, on Tensors
//   Make(sizes, values)                   a packed Tensor, of zeros if there are no values
//   View(whole, offset, sizes, strides)   static; `offset` counts from the start of `whole`
#pragma once

#include <vector>

#include "model/matrices.h"
#include "model/network_shape.h"

namespace apex {

// Views into `parameters`, where each agent's tower begins `stride` after the one before.
template <typename Backend>
struct Towers {
  using Tensor = Backend::Tensor;

  Towers(const NetworkShape& shape, const Tensor& parameters, int64_t agents, int64_t stride)
      : parameters(parameters) {
    for (const Layer& layer : shape.Layers()) {
      const int64_t in = layer.inputs;
      const int64_t out = layer.outputs;
      weights.push_back(
          Backend::View(parameters, layer.offset, {agents, out, in}, {stride, in, 1}));
      transposed_weights.push_back(
          Backend::View(parameters, layer.offset, {agents, in, out}, {stride, 1, in}));
      biases.push_back(
          Backend::View(parameters, layer.bias_offset(), {agents, 1, out}, {stride, out, 1}));
    }
  }

  Tensor parameters;
  std::vector<Tensor> weights;
  std::vector<Tensor> transposed_weights;
  std::vector<Tensor> biases;
};

template <typename Backend>
class ForwardPass {
 public:
  using Tensor = Backend::Tensor;

  ForwardPass(Backend& backend, const NetworkShape& shape, int64_t agents, int64_t rows) {
    for (const Layer& layer : shape.Layers()) {
      const bool hidden = layers_.size() < shape.hidden.size();
      outputs_.push_back(backend.Make({agents, rows, layer.outputs}));
      layers_.emplace_back(hidden ? Then::kRelu : Then::kNothing);
    }
    const int64_t actions = shape.actions;
    const int64_t head = 1 + actions;
    head_transposed_ =
        Backend::View(outputs_.back(), 0, {agents, head, rows}, {rows * head, 1, head});
    q_ = backend.Make({agents, actions, rows});

    // Q = V + A - mean(A)
    const float share = 1.0F / static_cast<float>(actions);
    std::vector<float> dueling(agents * actions * head, -share);
    for (int64_t row = 0; row < agents * actions; ++row) {
      dueling[row * head] = 1;
      dueling[row * head + 1 + row % actions] += 1;
    }
    dueling_ = backend.Make({agents, actions, head}, dueling);
  }

  // From inputs [agents, rows, inputs] to Q [agents, actions, rows]. Rows are last so that calls
  // on Q run along them. The next call overwrites it.
  const Tensor& Run(const Towers<Backend>& towers, const Tensor& inputs) {
    RunLayers(towers, inputs);
    to_q_.Run(q_, dueling_, head_transposed_);
    return q_;
  }

  // Fills outputs(), but does not combine the head into Q.
  void RunLayers(const Towers<Backend>& towers, const Tensor& inputs) {
    for (size_t i = 0; i < layers_.size(); ++i) {
      layers_[i].Run(outputs_[i], i == 0 ? inputs : outputs_[i - 1], towers.transposed_weights[i],
                     towers.biases[i]);
    }
  }

  // What Run returns.
  const Tensor& q() const { return q_; }

  // Each layer's output [agents, rows, width] in the last run. The head is last.
  const std::vector<Tensor>& outputs() const { return outputs_; }

  // [agents, actions, 1 + actions]: Q = dueling x head.
  const Tensor& dueling() const { return dueling_; }

 private:
  std::vector<Tensor> outputs_;
  Tensor head_transposed_;
  Tensor dueling_;
  Tensor q_;
  std::vector<typename Backend::Product> layers_;
  Backend::Product to_q_;
};

}  // namespace apex
