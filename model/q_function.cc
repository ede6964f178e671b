#include "model/q_function.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include "model/dueling_network.h"

namespace apex {

void PrepareComputeThread() {
  at::set_num_threads(1);
  at::Context::setFlushDenormal(true);
}

struct QFunction::Tensors {
  at::Tensor weights;
  at::Tensor inputs;
  std::vector<Towers> towers;
  std::vector<ForwardPass> passes;
};

QFunction::QFunction(const NetworkShape& shape, int networks, int rows, Inputs inputs)
    : tensors_(std::make_unique<Tensors>()),
      rows_(rows),
      input_size_(shape.inputs),
      actions_(shape.actions) {
  const c10::InferenceMode no_autograd;
  tensors_->weights = at::zeros({networks, shape.Size()});
  tensors_->inputs = at::zeros({inputs == Inputs::kShared ? 1 : networks, rows, shape.inputs})
                         .expand({networks, rows, shape.inputs});
  inputs_ = tensors_->inputs.data_ptr<float>();
  for (const at::Tensor& tower : tensors_->weights.chunk(shape.towers, 1)) {
    tensors_->towers.emplace_back(shape, tower);
    tensors_->passes.emplace_back(shape, networks, rows, at::kCPU);
  }
}

QFunction::~QFunction() = default;

std::span<float> QFunction::weights() {
  return {tensors_->weights.data_ptr<float>(), static_cast<size_t>(tensors_->weights.numel())};
}

void QFunction::Evaluate() {
  const c10::InferenceMode no_autograd;
  Tensors& t = *tensors_;
  const at::Tensor& q = t.passes[0].Run(t.towers[0], t.inputs);
  // The mean of twins ranks actions as their sum does, and stays on the scale of the returns.
  if (t.towers.size() == 2) q.lerp_(t.passes[1].Run(t.towers[1], t.inputs), 0.5);
  q_ = q.const_data_ptr<float>();
}

}  // namespace apex
