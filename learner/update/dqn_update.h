// The dueling double DQN update for a group of agents, written out in calls on preallocated
// tensors. It builds against LibTorch alone, and runs on any device. Autograd is its oracle in
// the tests.
#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <vector>

#include "learner/update/gradient_step.h"
#include "learner/update/update.h"

namespace apex {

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

// Whether a step fills the batch's `target_q` itself.
enum class TargetQ : uint8_t { kCompute, kGiven };

class DqnUpdate : public Update {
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

  void MoveTarget(double tau) override;  // Twins have no target network.
  int64_t target_moves() const { return target_moves_; }

  at::Tensor Weights() const override;
  void Clear(int agent) override;
  std::vector<at::Tensor> State() const override;
  UpdateVitals Vitals() const override;

  // The last step's, after clipping: [agents, TowerSize()].
  at::Tensor gradient() const { return gradient_.narrow(1, 0, tower_size_); }

 private:
  void ComputeTdErrors(const TorchTowers& online);
  void Backpropagate(const TorchTowers& online);
  void Penalize(const TorchTowers& online);

  UpdateOptions options_;
  bool twin_;
  int64_t tower_size_;
  int64_t target_moves_ = 0;
  TorchBackend backend_;
  std::array<TorchTowers, 2> towers_;  // Online and target, or the twins.
  ForwardPass<TorchBackend> online_pass_;
  ForwardPass<TorchBackend> target_pass_;

  Batch batch_;
  at::Tensor gradient_;
  BackwardPass backward_;
  Optimizer optimizer_;
  at::Tensor next_states_, next_q_;  // Views of the batch, and of the online pass's Q.
  at::Tensor best_q_, best_action_, next_value_, targets_, td_errors_;
  at::Tensor undueling_;  // The dueling matrix, over the batch size.
  at::Tensor d_chosen_, d_q_, d_q_transposed_;
  TorchProduct to_d_head_;
  at::Tensor input_penalties_, penalties_, signs_;
};

}  // namespace apex
