#include "model/product.h"

#include <ATen/ops/baddbmm.h>
#include <ATen/ops/bmm.h>

// benchmarks/update/ builds against LibTorch alone.
#ifndef APEX_LIBTORCH_ONLY
#include <oneapi/dnnl/dnnl.hpp>
#include <vector>
#endif

namespace apex {

#ifdef APEX_LIBTORCH_ONLY
class Product::Kernel {};
#else
class Product::Kernel {
 public:
  Kernel(const at::Tensor& out, const at::Tensor& a, const at::Tensor& b, const at::Tensor& bias,
         Then then)
      : stream_(Engine()) {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    if (then == Then::kRelu) {
      dnnl::post_ops after;
      after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
      attributes.set_post_ops(after);
    }
    const dnnl::matmul::primitive_desc plan(Engine(), Layout(a), Layout(b), Layout(bias),
                                            Layout(out), attributes);
    // Its reference code, for what it has no kernel for, is a hundred times slower.
    if (std::string_view(plan.impl_info_str()).starts_with("ref")) return;
    matmul_ = dnnl::matmul(plan);
    const auto bind = [&](int role, const dnnl::memory& memory) {
      arguments_.push_back({role, memories_.emplace_back(memory).get()});
    };
    for (const auto& [role, tensor] : {std::pair{DNNL_ARG_DST, &out},
                                       {DNNL_ARG_SRC, &a},
                                       {DNNL_ARG_WEIGHTS, &b},
                                       {DNNL_ARG_BIAS, &bias}}) {
      if (tensor->defined()) bind(role, {Layout(*tensor), Engine(), DNNL_MEMORY_NONE});
    }
    bind(DNNL_ARG_SCRATCHPAD, {plan.scratchpad_desc(), Engine()});
  }

  bool generated() const { return static_cast<bool>(matmul_); }

  void Run(const std::array<const at::Tensor*, 4>& tensors) {
    for (int64_t agent = 0; agent < tensors[0]->size(0); ++agent) {
      for (size_t i = 0; i + 1 < memories_.size(); ++i) {
        memories_[i].set_data_handle(static_cast<float*>(tensors[i]->data_ptr()) +
                                     agent * tensors[i]->stride(0));
      }
      // The C call, because the C++ one builds its list of arguments anew each time.
      dnnl::error::wrap_c_api(
          dnnl_primitive_execute(matmul_.get(), stream_.get(), static_cast<int>(arguments_.size()),
                                 arguments_.data()),
          "a matrix product failed");
    }
    stream_.wait();
  }

 private:
  static const dnnl::engine& Engine() {
    static const auto* const kEngine = new dnnl::engine(dnnl::engine::kind::cpu, 0);
    return *kEngine;
  }

  // Of one agent's matrix. A single row or column may have any stride, and is given the plain one.
  static dnnl::memory::desc Layout(const at::Tensor& tensor) {
    if (!tensor.defined()) return {};
    const int64_t rows = tensor.size(1);
    const int64_t columns = tensor.size(2);
    const int64_t across = columns == 1 ? 1 : tensor.stride(2);
    return {{rows, columns},
            dnnl::memory::data_type::f32,
            dnnl::memory::dims{rows == 1 ? columns * across : tensor.stride(1), across}};
  }

  dnnl::stream stream_;
  dnnl::matmul matmul_;
  std::vector<dnnl::memory> memories_;  // In the order of Run's tensors, then the scratchpad.
  std::vector<dnnl_exec_arg_t> arguments_;
};
#endif

Product::Product(Then then) : then_(then) {}
Product::Product(Product&&) noexcept = default;
Product& Product::operator=(Product&&) noexcept = default;
Product::~Product() = default;

void Product::Run(at::Tensor& out, const at::Tensor& a, const at::Tensor& b,
                  const at::Tensor& bias) {
#ifndef APEX_LIBTORCH_ONLY
  if (!kernel_ && out.is_cpu()) kernel_ = std::make_unique<Kernel>(out, a, b, bias, then_);
  if (kernel_ && kernel_->generated()) {
    kernel_->Run({&out, &a, &b, &bias});
    return;
  }
#endif
  bias.defined() ? at::baddbmm_out(out, bias, a, b) : at::bmm_out(out, a, b);
  if (then_ == Then::kRelu) out.relu_();
}

}  // namespace apex
