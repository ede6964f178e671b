// A matrix product for each agent of a stack: out = a x b + bias, then ReLU if asked.
//
// All but the thinnest products run oneDNN's kernels, which are generated for the shape and the
// processor at hand. No agent's result depends on the others, or on how many there are.
#pragma once

#include <memory>
#include <string>

#include "model/matrices.h"

namespace apex {

// Keeps oneDNN on the calling thread, so that results do not depend on the cores, and flushes
// denormals. Every thread that computes calls this first.
void PrepareComputeThread();

// The version of the library that is loaded.
std::string OneDnnVersion();

class CpuProduct {
 public:
  explicit CpuProduct(Then then = Then::kNothing);
  CpuProduct(CpuProduct&&) noexcept;
  CpuProduct& operator=(CpuProduct&&) noexcept;
  ~CpuProduct();

  // `bias` has one row. The first call fixes the sizes and strides of every later one.
  void Run(const Matrices& out, const Matrices& a, const Matrices& b, const Matrices& bias = {});

 private:
  class Kernel;

  Then then_;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace apex
