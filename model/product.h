// A matrix product for each agent of a stack: out = a x b + bias, then ReLU if asked.
//
// On the CPU it runs oneDNN's kernels, which are generated for the shape and the processor at hand.
// LibTorch's own go through MKL, which takes twice as long on AMD's AVX-512. Each agent gets its
// own call, so its result cannot depend on the others. Other devices use LibTorch's batched
// product.
#pragma once

#include <ATen/core/Tensor.h>

#include <memory>

namespace apex {

class Product {
 public:
  enum class Then : uint8_t { kNothing, kRelu };

  explicit Product(Then then = Then::kNothing);
  Product(Product&&) noexcept;
  Product& operator=(Product&&) noexcept;
  ~Product();

  // All are float [agents, rows, columns]; `bias` has one row. The first call fixes the sizes and
  // strides of every later one.
  void Run(at::Tensor& out, const at::Tensor& a, const at::Tensor& b, const at::Tensor& bias = {});

 private:
  class Kernel;

  Then then_;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace apex
