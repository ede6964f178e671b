// What every update does once it knows its errors: the backward pass, clipping and AdamW.
#pragma once

#include <vector>

#include "learner/update/torch_backend.h"
#include "model/dueling_network.h"

namespace apex {

using TorchTowers = Towers<TorchBackend>;

// Vector code rounds differently from the scalar code that finishes an array. With each agent's row
// padded to whole vectors, its result does not depend on its place in the group, or on the group's
// size.
constexpr int64_t PaddedSize(int64_t parameters) { return (parameters + 63) / 64 * 64; }

class BackwardPass {
 public:
  // `states` are the first rows of the inputs of `forward`, and only they get a gradient. It is
  // written to `gradient`, which is laid out like the towers' parameters.
  BackwardPass(const NetworkShape& shape, const at::Tensor& states,
               const ForwardPass<TorchBackend>& forward, const at::Tensor& gradient);

  // The loss's derivative by the head's outputs, [agents, batch, outputs]. Fill it before Run.
  at::Tensor& d_head() { return layers_.back().d_output; }

  void Run(const TorchTowers& towers);

  const at::Tensor& d_first_weights() const { return layers_.front().d_weights; }

 private:
  struct Backward {
    at::Tensor output;                         // Undefined for the head, which has no ReLU.
    at::Tensor input;                          // [agents, batch, in]
    at::Tensor d_output, d_output_transposed;  // [agents, batch, out], and [agents, out, batch].
    at::Tensor d_weights, d_biases;            // Views of the gradient.
    TorchProduct to_weights, to_input;
  };

  std::vector<Backward> layers_;  // The head is last.
};

class Optimizer {
 public:
  // Keeps AdamW's state for `networks` sets of parameters, each shaped like `gradient`.
  Optimizer(const at::Tensor& gradient, int networks, double max_norm, double weight_decay);

  // Clips each agent's gradient in place, and then makes one AdamW step.
  void Step(int network, const at::Tensor& parameters, const at::Tensor& learning_rate);

  // The mean gradient, the mean square and the number of steps.
  const std::vector<at::Tensor>& State(int network) const { return states_[network]; }

  void Clear(int agent);

  // Each agent's gradient norm in the last step, before clipping.
  const at::Tensor& norm() const { return norm_; }

 private:
  double max_norm_;
  double weight_decay_;
  at::Tensor gradient_, norm_;
  std::vector<std::vector<at::Tensor>> states_;
};

}  // namespace apex
