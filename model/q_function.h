// Computes Q-values on the CPU for a stack of networks, through plain arrays. The number of rows is
// fixed, so that a row's result never depends on the other rows.
#pragma once

#include <span>
#include <vector>

#include "model/cpu_backend.h"
#include "model/dueling_network.h"

namespace apex {

class QFunction {
 public:
  enum class Inputs : uint8_t { kOwn, kShared };

  QFunction(const NetworkShape& shape, int networks, int rows, Inputs inputs);

  // [network][shape.Size()], to be written before the next Evaluate() and not after it.
  std::span<float> weights() {
    ++version_;
    return {weights_.data, static_cast<size_t>(weights_.sizes[0] * weights_.strides[0])};
  }

  // Where to write a row's observation. With shared inputs, every network has the same.
  float* input(int network, int row) { return inputs_.Of(network) + row * inputs_.strides[1]; }

  void Evaluate();

  float Q(int network, int row, int action) const {
    return q_.Of(network)[action * q_.strides[1] + row];
  }

  // The action with the highest Q-value. A tie goes to the first.
  int BestAction(int network, int row) const {
    int best = 0;
    for (int action = 1; action < q_.sizes[1]; ++action) {
      if (Q(network, row, action) > Q(network, row, best)) best = action;
    }
    return best;
  }

 private:
  CpuBackend backend_;
  int64_t version_ = 0;
  Matrices weights_;
  Matrices inputs_;
  Matrices q_;
  std::vector<Towers<CpuBackend>> towers_;
  std::vector<ForwardPass<CpuBackend>> passes_;
};

}  // namespace apex
