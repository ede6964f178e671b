#include "model/cpu_product.h"

#include <omp.h>
#include <pmmintrin.h>

#include <oneapi/dnnl/dnnl.hpp>
#include <vector>

namespace apex {

void PrepareComputeThread() {
  omp_set_num_threads(1);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
}

class CpuProduct::Kernel {
 public:
  Kernel(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices& bias, Then then)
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
    matmul_ = dnnl::matmul(plan);
    const auto bind = [&](int role, const dnnl::memory& memory) {
      arguments_.push_back({role, memories_.emplace_back(memory).get()});
    };
    for (const auto& [role, operand] : {std::pair{DNNL_ARG_DST, &out},
                                        {DNNL_ARG_SRC, &a},
                                        {DNNL_ARG_WEIGHTS, &b},
                                        {DNNL_ARG_BIAS, &bias}}) {
      if (operand->data != nullptr) bind(role, {Layout(*operand), Engine(), DNNL_MEMORY_NONE});
    }
    bind(DNNL_ARG_SCRATCHPAD, {plan.scratchpad_desc(), Engine()});
  }

  void Run(const std::array<const Matrices*, 4>& operands) {
    for (int64_t agent = 0; agent < operands[0]->sizes[0]; ++agent) {
      for (size_t i = 0; i + 1 < memories_.size(); ++i) {
        memories_[i].set_data_handle(operands[i]->data + agent * operands[i]->strides[0]);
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
  static dnnl::memory::desc Layout(const Matrices& matrices) {
    if (matrices.data == nullptr) return {};
    const int64_t rows = matrices.sizes[1];
    const int64_t columns = matrices.sizes[2];
    const int64_t across = columns == 1 ? 1 : matrices.strides[2];
    return {{rows, columns},
            dnnl::memory::data_type::f32,
            dnnl::memory::dims{rows == 1 ? columns * across : matrices.strides[1], across}};
  }

  dnnl::stream stream_;
  dnnl::matmul matmul_;
  std::vector<dnnl::memory> memories_;  // In the order of Run's operands, then the scratchpad.
  std::vector<dnnl_exec_arg_t> arguments_;
};

CpuProduct::CpuProduct(Then then) : then_(then) {}
CpuProduct::CpuProduct(CpuProduct&&) noexcept = default;
CpuProduct& CpuProduct::operator=(CpuProduct&&) noexcept = default;
CpuProduct::~CpuProduct() = default;

void CpuProduct::Run(const Matrices& out, const Matrices& a, const Matrices& b,
                     const Matrices& bias) {
  if (!kernel_) kernel_ = std::make_unique<Kernel>(out, a, b, bias, then_);
  kernel_->Run({&out, &a, &b, &bias});
}

}  // namespace apex
