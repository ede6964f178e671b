#include "model/q_function.h"

namespace apex {

QFunction::QFunction(const NetworkShape& shape, int networks, int rows, Inputs inputs)
    : weights_(backend_.Make({networks, 1, shape.Size()})),
      inputs_(backend_.Make({inputs == Inputs::kShared ? 1 : networks, rows, shape.inputs})) {
  weights_.version = &version_;
  if (inputs == Inputs::kShared) {
    inputs_.sizes[0] = networks;
    inputs_.strides[0] = 0;
  }
  for (int tower = 0; tower < shape.towers; ++tower) {
    const Matrices own = CpuBackend::View(weights_, tower * shape.TowerSize(),
                                          {networks, 1, shape.TowerSize()}, weights_.strides);
    towers_.emplace_back(shape, own, networks, shape.Size());
    passes_.emplace_back(backend_, shape, networks, rows);
  }
  q_ = passes_.front().q();
}

void QFunction::Evaluate() {
  passes_[0].Run(towers_[0], inputs_);
  if (towers_.size() == 1) return;
  // The mean of twins ranks actions as their sum does, and stays on the scale of the returns.
  const float* twin = passes_[1].Run(towers_[1], inputs_).data;
  std::transform(q_.data, q_.data + q_.sizes[0] * q_.strides[0], twin, q_.data,
                 [](float a, float b) { return (a + b) / 2; });
}

}  // namespace apex
