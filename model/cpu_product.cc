#include "model/cpu_product.h"

#include <omp.h>
#include <pmmintrin.h>

#include <oneapi/dnnl/dnnl.hpp>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "model/thin_product.h"

namespace apex {

std::string OneDnnVersion() {
  const dnnl_version_t& version = *dnnl_version();
  return absl::StrCat(version.major, ".", version.minor, ".", version.patch);
}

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
    using Memory = dnnl::memory;
    const Memory::desc b_layout =
        b.version == nullptr
            ? Layout(b)
            : Memory::desc(Layout(b).get_dims(), Memory::data_type::f32, Memory::format_tag::any);
    const dnnl::matmul::primitive_desc plan(Engine(), Layout(a), b_layout, Layout(bias),
                                            Layout(out), attributes);
    matmul_ = dnnl::matmul(plan);
    const auto bind = [&](int role, const Memory::desc& layout) {
      Memory memory(layout, Engine(), DNNL_MEMORY_NONE);
      arguments_.push_back({role, memory.get()});
      return memory;
    };
    out_ = bind(DNNL_ARG_DST, plan.dst_desc());
    a_ = bind(DNNL_ARG_SRC, plan.src_desc());
    b_ = bind(DNNL_ARG_WEIGHTS, plan.weights_desc());
    if (bias.data != nullptr) bias_ = bind(DNNL_ARG_BIAS, plan.bias_desc());
    scratchpad_ = {plan.scratchpad_desc(), Engine()};
    arguments_.push_back({DNNL_ARG_SCRATCHPAD, scratchpad_.get()});
    for (int64_t agent = 0; b.version != nullptr && agent < b.sizes[0]; ++agent) {
      packed_.emplace_back(plan.weights_desc(), Engine());
    }
  }

  void Run(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices& bias) {
    if (b.version != nullptr && packed_version_ != *b.version) Pack(b);
    for (int64_t agent = 0; agent < out.sizes[0]; ++agent) {
      out_.set_data_handle(out.Of(agent));
      a_.set_data_handle(a.Of(agent));
      b_.set_data_handle(packed_.empty() ? b.Of(agent) : packed_[agent].get_data_handle());
      if (bias_) bias_.set_data_handle(bias.Of(agent));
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

  // Describes one agent's matrix to oneDNN. A single row or column may have any stride, and is
  // given the plain one.
  static dnnl::memory::desc Layout(const Matrices& matrices) {
    if (matrices.data == nullptr) return {};
    const int64_t rows = matrices.sizes[1];
    const int64_t columns = matrices.sizes[2];
    const int64_t across = columns == 1 ? 1 : matrices.strides[2];
    return {{rows, columns},
            dnnl::memory::data_type::f32,
            dnnl::memory::dims{rows == 1 ? columns * across : matrices.strides[1], across}};
  }

  // Reorders the weights for the kernel once, which it would otherwise do in every call.
  void Pack(const Matrices& b) {
    if (!pack_) {
      unpacked_ = {Layout(b), Engine(), DNNL_MEMORY_NONE};
      pack_ = dnnl::reorder(unpacked_, packed_.front());
    }
    for (int64_t agent = 0; agent < b.sizes[0]; ++agent) {
      unpacked_.set_data_handle(b.Of(agent));
      pack_.execute(stream_, unpacked_, packed_[agent]);
    }
    packed_version_ = *b.version;
  }

  dnnl::stream stream_;
  dnnl::matmul matmul_;
  dnnl::memory out_, a_, b_, bias_, scratchpad_;
  std::vector<dnnl_exec_arg_t> arguments_;

  dnnl::reorder pack_;
  dnnl::memory unpacked_;
  std::vector<dnnl::memory> packed_;  // Each agent's `b`, if that has a version.
  std::optional<int64_t> packed_version_;
};

CpuProduct::CpuProduct(Then then) : then_(then) {}
CpuProduct::CpuProduct(CpuProduct&&) noexcept = default;
CpuProduct& CpuProduct::operator=(CpuProduct&&) noexcept = default;
CpuProduct::~CpuProduct() = default;

void CpuProduct::Run(const Matrices& out, const Matrices& a, const Matrices& b,
                     const Matrices& bias) {
  if (then_ == Then::kNothing && TryThinProduct(out, a, b, bias)) return;
  if (!kernel_) kernel_ = std::make_unique<Kernel>(out, a, b, bias, then_);
  kernel_->Run(out, a, b, bias);
}

}  // namespace apex
