// The forward pass of a stack of towers, one for each agent, on preallocated tensors. Actors, the
// update, validation and signals all use it.
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "model/network_shape.h"
#include "model/product.h"

namespace apex {

// Views into `parameters`, which is [agents, at least TowerSize()].
struct Towers {
  Towers(const NetworkShape& shape, at::Tensor parameters);

  at::Tensor parameters;
  std::vector<at::Tensor> weights;             // [agents, out, in]
  std::vector<at::Tensor> transposed_weights;  // [agents, in, out]
  std::vector<at::Tensor> biases;              // [agents, 1, out]
};

class ForwardPass {
 public:
  ForwardPass(const NetworkShape& shape, int agents, int rows, at::Device device);

  // From inputs [agents, rows, inputs] to Q [agents, actions, rows]. Rows are last so that calls
  // on Q run along them. The next call overwrites it.
  const at::Tensor& Run(const Towers& towers, const at::Tensor& inputs);

  // What Run returns.
  const at::Tensor& q() const { return q_; }

  // Each layer's output [agents, rows, width] in the last run. The head is last.
  const std::vector<at::Tensor>& outputs() const { return outputs_; }

  // [agents, actions, 1 + actions]: Q = dueling x head.
  const at::Tensor& dueling() const { return dueling_; }

 private:
  std::vector<at::Tensor> outputs_;
  at::Tensor head_transposed_;
  at::Tensor dueling_;
  at::Tensor q_;
  std::vector<Product> layers_;
  Product to_q_;
};

}  // namespace apex
