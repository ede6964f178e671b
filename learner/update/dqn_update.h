// The dueling double DQN update for a group of agents, written out in calls on preallocated
// tensors. It builds against LibTorch alone, and runs on any device. Autograd is its oracle in
// the tests.
//
// Agents share calls but no numbers: each has its own gradient norm and optimizer state.
#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <vector>

#include "learner/update/torch_backend.h"
#include "learner/update/update_vitals.h"
#include "model/dueling_network.h"

namespace apex {

using TorchTowers = Towers<TorchBackend>;

struct UpdateOptions {
  int batch_size = 0;

  bool bootstraps = true;  // False where every transition is terminal, and has no next state.
  double huber_delta = 1;
  double max_gradient_norm = 40;
  double weight_decay = 0;
};

// The update's inputs, on its device. They stay in place, so that a step can be captured.
struct Batch {
  at::Tensor observations;  // [agents, 2 x batch, inputs]: the states, then any next states.
  at::Tensor actions;       // int64 [agents, 1, batch]; the next three are float of that shape.
  at::Tensor returns;
  at::Tensor discounts;
  at::Tensor weights;
  at::Tensor learning_rate;  // A single number, as is the next.
  at::Tensor l1;
  at::Tensor target_q;  // [agents, actions, batch]: of the next states. See TargetQ.
};

// Where one agent's part of a tensor on the CPU begins.
template <typename T>
T* DataOf(const at::Tensor& tensor, size_t agent) {
  return tensor.data_ptr<T>() + agent * tensor.stride(0);
}

// Whether a step fills the batch's `target_q` itself.
enum class TargetQ : uint8_t { kCompute, kGiven };

class DqnUpdate {
 public:
  // `weights` is [agents, shape.Size()], on the device to use. `input_penalties` is
  // [agents, inputs]: the loss gains l1 x penalty x |weight| for each weight of the first layer.
  DqnUpdate(const NetworkShape& shape, const at::Tensor& weights, const at::Tensor& input_penalties,
            const UpdateOptions& options);

  // Fill it before each step.
  const Batch& batch() const { return batch_; }

  // One AdamW step of `tower`, while the other values its choices. Only twins may train tower 1.
  // Returns the TD errors [agents, 1, batch], valid until the next step.
  const at::Tensor& Step(int tower, TargetQ target_q = TargetQ::kCompute);

  // Fills the batch's `target_q` from its next states, as a step of `tower` would.
  void EvaluateTarget(int tower = 0) { target_pass_.Run(towers_[1 - tower], next_states_); }

  // target += tau * (online - target). Twins have no target network.
  void MoveTarget(double tau);
  int64_t target_moves() const { return target_moves_; }

  // What actors play with: [agents, shape.Size()].
  at::Tensor Weights() const;

  // Sets all of one agent's weights and optimizer state to 0.
  void Clear(int agent);

  // Every tensor that a step carries over to the next. Writing to them restores a state.
  std::vector<at::Tensor> State() const;

  // The loss, Q-values and gradient norm of the last step.
  UpdateVitals Vitals() const;

  // The last step's, after clipping: [agents, TowerSize()].
  at::Tensor gradient() const { return gradient_.narrow(1, 0, tower_size_); }

 private:
  struct AdamState {
    at::Tensor mean;
    at::Tensor square;
    at::Tensor steps;  // On the device, so that a captured step would go on counting.
  };

  // One layer's part of the backward pass. The head is the last layer.
  struct Backward {
    at::Tensor input;                          // The states' rows alone: [agents, batch, in].
    at::Tensor d_output, d_output_transposed;  // [agents, batch, out], and [agents, out, batch].
    at::Tensor d_weights, d_biases;            // Views of the gradient.
    TorchProduct to_weights, to_biases, to_input;
  };

  void ComputeTdErrors(const TorchTowers& online);
  void Backpropagate(const TorchTowers& online);
  void Penalize(const TorchTowers& online);
  void Clip();

  UpdateOptions options_;
  bool twin_;
  int64_t tower_size_;
  int64_t target_moves_ = 0;
  TorchBackend backend_;
  std::array<TorchTowers, 2> towers_;  // Online and target, or the twins.
  std::array<AdamState, 2> adam_;
  ForwardPass<TorchBackend> online_pass_;
  ForwardPass<TorchBackend> target_pass_;

  Batch batch_;
  at::Tensor next_states_, next_q_;  // Views of the batch, and of the online pass's Q.
  at::Tensor best_q_, best_action_, next_value_, targets_, td_errors_;
  at::Tensor undueling_;  // The dueling matrix, over the batch size.
  at::Tensor d_chosen_, d_q_, d_q_transposed_, ones_;
  TorchProduct to_d_head_;
  std::vector<Backward> backward_;
  at::Tensor input_penalties_, penalties_, signs_, gradient_, norm_, clip_;
};

}  // namespace apex
