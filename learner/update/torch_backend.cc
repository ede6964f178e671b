#include "learner/update/torch_backend.h"

#include <ATen/Version.h>
#include <ATen/ops/baddbmm.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

namespace apex {

void TorchProduct::Run(at::Tensor& out, const at::Tensor& a, const at::Tensor& b,
                       const at::Tensor& bias) {
#ifndef APEX_LIBTORCH_ONLY
  if (out.is_cpu()) {
    const auto view = [](const at::Tensor& tensor) -> Matrices {
      if (!tensor.defined()) return {};
      const at::IntArrayRef sizes = tensor.sizes();
      const at::IntArrayRef strides = tensor.strides();
      return {static_cast<float*>(tensor.data_ptr()),
              {sizes[0], sizes[1], sizes[2]},
              {strides[0], strides[1], strides[2]}};
    };
    on_cpu_.Run(view(out), view(a), view(b), view(bias));
    return;
  }
#endif
  bias.defined() ? at::baddbmm_out(out, bias, a, b) : at::bmm_out(out, a, b);
  if (then_ == Then::kRelu) out.relu_();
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
