// The forward pass of a group's HoldingNetworks: each row's value V, and then its advantages D.
#pragma once

#include <vector>

#include "learner/update/gradient_step.h"
#include "model/holding_network.h"

namespace apex {

class HoldingStreams {
 public:
  // `parameters` is [agents, parameters], and is read anew in every run.
  HoldingStreams(const HoldingNetwork& network, const at::Tensor& parameters, int64_t rows);

  // The observations, [agents, rows, inputs]. Fill them before Run.
  const at::Tensor& inputs() const { return inputs_; }

  void Run();

  // The outputs of that row, and of the agent's later rows after them.
  const float* Outputs(size_t agent, size_t row) const {
    return &outputs_[(agent * rows_ + row) * (1 + holdings_)];
  }

  const TorchTowers& towers() const { return towers_; }
  const ForwardPass<TorchBackend>& pass() const { return pass_; }

 private:
  TorchBackend backend_{at::kCPU};
  size_t rows_, holdings_;
  float scale_;
  TorchTowers towers_;
  ForwardPass<TorchBackend> pass_;
  at::Tensor inputs_, weights_, linear_;
  int64_t bias_offset_;
  TorchProduct to_linear_;
  std::vector<float> outputs_;
};

// A view of a layer's weights, [agents, outputs, inputs], in parameters or in their gradient.
at::Tensor WeightsOf(const Layer& layer, const at::Tensor& all);

}  // namespace apex
