#include "learner/update/torch_backend.h"

#include <ATen/Version.h>
#include <ATen/ops/baddbmm.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/threshold_backward.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>

#include "common/vectorized.h"

namespace apex {
namespace {

Matrices MatricesOf(const at::Tensor& tensor) {
  if (!tensor.defined()) return {};
  const at::IntArrayRef sizes = tensor.sizes();
  const at::IntArrayRef strides = tensor.strides();
  return {static_cast<float*>(tensor.data_ptr()),
          {sizes[0], sizes[1], sizes[2]},
          {strides[0], strides[1], strides[2]}};
}

bool IsFloatsOnCpu(const at::Tensor& tensor) {
  return tensor.is_cpu() && tensor.scalar_type() == at::kFloat;
}

APEX_VECTORIZED void MaskAndSum(float* __restrict values, const float* __restrict mask,
                                float* __restrict sums, int64_t rows, int64_t columns) {
  std::fill_n(sums, columns, 0);
  for (int64_t row = 0; row < rows * columns; row += columns) {
    for (int64_t i = 0; i < columns; ++i) {
      const float value = values[row + i];
      sums[i] += values[row + i] = mask == nullptr || mask[row + i] > 0 ? value : 0;
    }
  }
}

APEX_VECTORIZED float Clip(std::span<float> values, float most) {
  const float norm = std::sqrt(Dot(values.data(), values.data(), values.size()));
  if (norm > most) std::ranges::for_each(values, [=](float& value) { value *= most / norm; });
  return norm;
}

}  // namespace

void TorchProduct::Run(at::Tensor& out, const at::Tensor& a, const at::Tensor& b,
                       const at::Tensor& bias) {
#ifndef APEX_LIBTORCH_ONLY
  if (out.is_cpu()) {
    on_cpu_.Run(MatricesOf(out), MatricesOf(a), MatricesOf(b), MatricesOf(bias));
    return;
  }
#endif
  bias.defined() ? at::baddbmm_out(out, bias, a, b) : at::bmm_out(out, a, b);
  if (then_ == Then::kRelu) out.relu_();
}

void ThroughReluAndBias(at::Tensor& d_output, const at::Tensor& output, at::Tensor& d_biases) {
  if (!IsFloatsOnCpu(d_output)) {
    if (output.defined()) at::threshold_backward_out(d_output, d_output, output, 0);
    at::sum_out(d_biases, d_output, 1, true);
    return;
  }
  const Matrices values = MatricesOf(d_output);
  const Matrices mask = MatricesOf(output);
  const Matrices sums = MatricesOf(d_biases);
  for (int64_t agent = 0; agent < values.sizes[0]; ++agent)
    MaskAndSum(values.Of(agent), mask.Of(agent), sums.Of(agent), values.sizes[1], values.sizes[2]);
}

void ClipNorms(at::Tensor& gradient, double most, at::Tensor& norms) {
  if (!IsFloatsOnCpu(gradient)) {
    at::linalg_vector_norm_out(norms, gradient, 2, 1, true);
    gradient.div_(norms.div(most).clamp_min_(1));
    return;
  }
  const size_t size = gradient.size(1);
  for (int64_t agent = 0; agent < gradient.size(0); ++agent) {
    norms.data_ptr<float>()[agent] =
        Clip({gradient.data_ptr<float>() + agent * size, size}, static_cast<float>(most));
  }
}

at::Tensor TorchBackend::Make(Extents sizes, std::span<const float> values) const {
  if (values.empty()) return at::zeros(sizes, device);
  return at::tensor(at::ArrayRef(values.data(), values.size())).view(sizes).to(device);
}

std::string TorchVersion() {
  constexpr std::string_view kLabel = "TORCH_VERSION=";
  const std::string config = at::show_config();
  const size_t label = config.find(kLabel);
  if (label == std::string::npos) return "unknown";
  const size_t start = label + kLabel.size();
  return config.substr(start, config.find_first_of(", \n", start) - start);
}

}  // namespace apex
