// LibTorch's tensors for the forward pass and the update, on any device.
#pragma once

#include <ATen/core/Tensor.h>

#include <span>

#include "model/cpu_product.h"

namespace apex {

// On the CPU it is a CpuProduct: LibTorch's own go through MKL, which takes twice as long on AMD's
// AVX-512. Other devices use LibTorch's batched product.
class TorchProduct {
 public:
  explicit TorchProduct(Then then = Then::kNothing) : then_(then) {}

  void Run(at::Tensor& out, const at::Tensor& a, const at::Tensor& b, const at::Tensor& bias = {});

 private:
  Then then_;
#ifndef APEX_LIBTORCH_ONLY  // benchmarks/update/ builds against LibTorch alone.
  CpuProduct on_cpu_{then_};
#endif
};

// The two functions below make one pass over the numbers on the CPU. There, each of LibTorch's
// calls costs more than its arithmetic does on tensors this small.

// Takes the derivative by a layer's output, [agents, rows, units], back through its ReLU, unless
// `output` is undefined. Its sums over the rows are the derivative by the biases.
void ThroughReluAndBias(at::Tensor& d_output, const at::Tensor& output, at::Tensor& d_biases);

// Writes the norm of each row of `gradient`, and scales the row down to `most` if it is larger.
void ClipNorms(at::Tensor& gradient, double most, at::Tensor& norms);

struct TorchBackend {
  using Tensor = at::Tensor;
  using Product = TorchProduct;

  at::Tensor Make(Extents sizes, std::span<const float> values = {}) const;

  static at::Tensor View(const at::Tensor& whole, int64_t offset, Extents sizes, Extents strides) {
    return whole.as_strided(sizes, strides, whole.storage_offset() + offset);
  }

  at::Device device;
};

// The version of the library that is loaded.
std::string TorchVersion();

}  // namespace apex
