#include "model/cpu_product.h"

#include <omp.h>
#include <pmmintrin.h>

#include <algorithm>
#include <oneapi/dnnl/dnnl.hpp>
#include <optional>
#include <vector>

#include "absl/strings/match.h"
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

namespace {

using Memory = dnnl::memory;
using Plan = dnnl::matmul::primitive_desc;

const dnnl::engine& Engine() {
  static const auto* const kEngine = new dnnl::engine(dnnl::engine::kind::cpu, 0);
  return *kEngine;
}

// Describes the matrices of `agents` agents to oneDNN. A single row or column may have any stride,
// and is given the plain one.
Memory::desc Layout(const Matrices& matrices, int64_t agents) {
  if (matrices.data == nullptr) return {};
  const int64_t rows = matrices.sizes[1];
  const int64_t columns = matrices.sizes[2];
  const int64_t across = columns == 1 ? 1 : matrices.strides[2];
  const int64_t down = rows == 1 ? columns * across : matrices.strides[1];
  if (agents == 1) return {{rows, columns}, Memory::data_type::f32, Memory::dims{down, across}};
  return {{agents, rows, columns}, Memory::data_type::f32, {matrices.strides[0], down, across}};
}

Plan PlanFor(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices& bias,
             Then then, int64_t agents) {
  dnnl::post_ops after;
  if (then == Then::kRelu) after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  attributes.set_post_ops(after);
  Memory::desc b_layout = Layout(b, agents);
  if (b.version != nullptr)
    b_layout = {b_layout.get_dims(), Memory::data_type::f32, Memory::format_tag::any};
  return {Engine(),  Layout(a, agents), b_layout, Layout(bias, agents), Layout(out, agents),
          attributes};
}

// Starting a call takes about as long as a small product, so there all agents share one. oneDNN's
// generated kernels split a sum only where it is long or the result is a vector, so each agent
// still gets the bits that it would get alone. It has no such kernel for a bias that differs by
// agent.
int64_t AgentsPerCall(const Matrices& out, const Matrices& a, const Matrices& b,
                      const Matrices& bias, Then then) {
  const auto is_small = [](int64_t size) { return size >= 8 && size <= 128; };
  const auto is_generated = [&](int64_t agents) {
    return absl::StartsWith(PlanFor(out, a, b, bias, then, agents).impl_info_str(), "brg");
  };
  const bool shared = bias.data == nullptr && b.version == nullptr && a.strides[0] > 0 &&
                      is_small(a.sizes[1]) && is_small(a.sizes[2]) && is_small(b.sizes[2]) &&
                      is_generated(1) && is_generated(out.sizes[0]);
  return shared ? out.sizes[0] : 1;
}

}  // namespace

class CpuProduct::Kernel {
 public:
  Kernel(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices& bias, Then then)
      : stream_(Engine()), together_(AgentsPerCall(out, a, b, bias, then)) {
    const Plan plan = PlanFor(out, a, b, bias, then, together_);
    matmul_ = dnnl::matmul(plan);
    const auto bind = [&](int role, const Memory::desc& layout, void* data = DNNL_MEMORY_NONE) {
      Memory memory(layout, Engine(), data);
      arguments_.push_back({role, memory.get()});
      return memory;
    };
    out_ = bind(DNNL_ARG_DST, plan.dst_desc());
    a_ = bind(DNNL_ARG_SRC, plan.src_desc());
    b_ = bind(DNNL_ARG_WEIGHTS, plan.weights_desc());
    if (bias.data != nullptr) bias_ = bind(DNNL_ARG_BIAS, plan.bias_desc());
    scratchpad_ = bind(DNNL_ARG_SCRATCHPAD, plan.scratchpad_desc(), DNNL_MEMORY_ALLOCATE);
    for (int64_t agent = 0; b.version != nullptr && agent < b.sizes[0]; ++agent) {
      packed_.emplace_back(plan.weights_desc(), Engine());
    }
  }

  void Run(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices& bias) {
    if (b.version != nullptr && packed_version_ != *b.version) Pack(b);
    for (int64_t agent = 0; agent < out.sizes[0]; agent += together_) {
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
  // Reorders the weights for the kernel once, which it would otherwise do in every call.
  void Pack(const Matrices& b) {
    if (!pack_) {
      unpacked_ = {Layout(b, 1), Engine(), DNNL_MEMORY_NONE};
      pack_ = dnnl::reorder(unpacked_, packed_.front());
    }
    for (int64_t agent = 0; agent < b.sizes[0]; ++agent) {
      unpacked_.set_data_handle(b.Of(agent));
      pack_.execute(stream_, unpacked_, packed_[agent]);
    }
    packed_version_ = *b.version;
  }

  dnnl::stream stream_;
  int64_t together_;  // The agents of one call.
  dnnl::matmul matmul_;
  Memory out_, a_, b_, bias_, scratchpad_;
  std::vector<dnnl_exec_arg_t> arguments_;

  dnnl::reorder pack_;
  Memory unpacked_;
  std::vector<Memory> packed_;  // Each agent's `b`, if that has a version.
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
