// The dueling double DQN update for a group of agents, written out in ATen calls on preallocated
// tensors. It needs LibTorch and nothing else, and runs on any device. Autograd is its oracle in
// the tests.
//
// Agents share calls but no numbers: each has its own gradient norm and optimizer state.
#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <vector>

#include "learner/update_vitals.h"
#include "model/dueling_network.h"

namespace apex {

struct UpdateOptions {
  int batch_size = 0;

  bool bootstraps = true;  // False where every transition is terminal, and has no next state.
  double huber_delta = 1;
  double max_gradient_norm = 40;
  double weight_decay = 0;
};

struct Batch {
  at::Tensor observations;  // [agents, 2 x batch, inputs]: the states, then any next states.
  at::Tensor actions;       // int64 [agents, 1, batch]; the rest are float of that shape.
  at::Tensor returns;
  at::Tensor discounts;
  at::Tensor weights;
};

struct StepOptions {
  double learning_rate = 0;
  double l1 = 0;
  int tower = 0;  // The one to train; the other values its choices. Only twins may train tower 1.
};

class DqnUpdate {
 public:
  // `weights` is [agents, shape.Size()], on the device to use. The loss gains l1 x penalty x
  // |weight|
  // for each weight of the first layer, where `input_penalties` is [agents, inputs].
  DqnUpdate(const NetworkShape& shape, const at::Tensor& weights, const at::Tensor& input_penalties,
            const UpdateOptions& options);

  // One AdamW step. Returns the TD errors [agents, 1, batch], valid until the next step.
  const at::Tensor& Step(const Batch& batch, const StepOptions& step);

  // target += tau * (online - target). Twins have no target network.
  void MoveTarget(double tau);

  // What actors play with: [agents, shape.Size()].
  at::Tensor Weights() const;

  // Sets all of one agent's weights and optimizer state to 0.
  void Clear(int agent);

  // Every tensor that a step carries over to the next. Writing to them restores a state.
  std::vector<at::Tensor> State() const;

  // Of the last step, which was on `batch`.
  UpdateVitals Vitals(const Batch& batch) const;

  // The last step's, after clipping: [agents, TowerSize()].
  at::Tensor gradient() const { return gradient_.narrow(1, 0, tower_size_); }

 private:
  struct AdamState {
    at::Tensor mean;
    at::Tensor square;
    at::Tensor steps;  // On the device, so that a captured step would go on counting.
  };

  void ComputeTdErrors(const Batch& batch, const Towers& online, const Towers& target);
  void Backpropagate(const Batch& batch, const Towers& online);
  void Penalize(const Towers& online, double l1);
  void Clip();

  UpdateOptions options_;
  bool twin_;
  int64_t tower_size_;
  std::array<Towers, 2> towers_;  // Online and target, or the twins.
  std::array<AdamState, 2> adam_;
  ForwardPass online_pass_;
  ForwardPass target_pass_;

  at::Tensor best_q_, best_action_, next_value_, targets_, td_errors_;
  at::Tensor undueling_;  // The transpose of the dueling matrix, over the batch size.
  at::Tensor d_chosen_, d_q_, d_head_;
  std::vector<at::Tensor> state_hidden_;  // The online pass's, without the next states.
  std::vector<at::Tensor> d_hidden_, d_hidden_transposed_;
  std::vector<at::Tensor> d_weights_, d_biases_;
  std::vector<at::Tensor> d_parts_;  // Flat views of those two, in the parameters' order.
  at::Tensor input_penalties_, signs_, gradient_, norm_, clip_;
};

}  // namespace apex
