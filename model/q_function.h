// Q-values on the CPU for a stack of networks, through plain arrays, so that callers need no
// LibTorch header. The number of rows is fixed: a row's result then never depends on its company.
#pragma once

#include <memory>
#include <span>

#include "model/network_shape.h"

namespace apex {

// Keeps LibTorch on the calling thread, so that results do not depend on the cores, and flushes
// denormals. Every thread that computes calls this first.
void PrepareComputeThread();

class QFunction {
 public:
  enum class Inputs : uint8_t { kOwn, kShared };

  QFunction(const NetworkShape& shape, int networks, int rows, Inputs inputs);
  ~QFunction();

  // [network][shape.Size()]
  std::span<float> weights();

  // Where to write a row's observation. With shared inputs there is only network 0's.
  float* input(int network, int row) {
    return inputs_ + (static_cast<ptrdiff_t>(network) * rows_ + row) * input_size_;
  }

  void Evaluate();

  float Q(int network, int row, int action) const {
    return q_[(static_cast<ptrdiff_t>(network) * actions_ + action) * rows_ + row];
  }

  // The first of equals.
  int BestAction(int network, int row) const {
    int best = 0;
    for (int action = 1; action < actions_; ++action) {
      if (Q(network, row, action) > Q(network, row, best)) best = action;
    }
    return best;
  }

 private:
  struct Tensors;
  std::unique_ptr<Tensors> tensors_;
  int rows_;
  int input_size_;
  int actions_;
  float* inputs_;
  const float* q_ = nullptr;
};

}  // namespace apex
