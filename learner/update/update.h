// What a group's trainer needs of either method's update, apart from making its steps.
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "learner/update/update_vitals.h"

namespace apex {

struct UpdateOptions {
  int batch_size = 0;

  bool bootstraps = true;  // False where every transition is terminal, and has no next state.
  double huber_delta = 1;
  double max_gradient_norm = 40;
  double weight_decay = 0;
};

// Where one agent's part of a tensor on the CPU begins.
template <typename T>
T* DataOf(const at::Tensor& tensor, size_t agent) {
  return tensor.data_ptr<T>() + agent * tensor.stride(0);
}

// Agents share calls but no numbers: each has its own gradient norm and optimizer state.
class Update {
 public:
  virtual ~Update() = default;

  // target += tau * (online - target)
  virtual void MoveTarget(double tau) = 0;

  // The dueling networks that actors play with, [agents, parameters].
  virtual at::Tensor Weights() const = 0;

  // Sets all of one agent's weights and optimizer state to 0.
  virtual void Clear(int agent) = 0;

  // Every tensor that a step carries over to the next. Writing to them restores a state.
  virtual std::vector<at::Tensor> State() const = 0;

  // The loss, Q-values and gradient norm of the last step.
  virtual UpdateVitals Vitals() const = 0;
};

}  // namespace apex
