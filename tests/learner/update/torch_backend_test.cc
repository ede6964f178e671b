#include "learner/update/torch_backend.h"

#include <ATen/ATen.h>
#include <gtest/gtest.h>

#include "common/random.h"

namespace apex {
namespace {

double Gap(const at::Tensor& a, const at::Tensor& b) { return (a - b).abs().max().item<double>(); }

TEST(TorchProduct, AgreesWithLibTorchAtEveryShapeAndLayout) {
  PrepareComputeThread();
  at::manual_seed(1);
  Random random(Purpose::kWeights, {1});
  const auto size = [&] {
    constexpr std::array<int64_t, 9> kSizes = {1, 2, 4, 5, 9, 16, 31, 64, 131};
    return kSizes[random.Below(kSizes.size())];
  };
  const auto matrices = [&](int64_t rows, int64_t columns) {
    return random.Below(2) == 0 ? at::randn({3, rows, columns})
                                : at::randn({3, columns, rows}).mT();
  };
  for (int trial = 0; trial < 400; ++trial) {
    const at::Tensor a = matrices(size(), size());
    const at::Tensor b = matrices(a.size(2), size());
    const at::Tensor bias = trial % 3 == 0 ? at::randn({3, 1, b.size(2)}) : at::Tensor();
    const Then then = trial % 5 == 0 ? Then::kRelu : Then::kNothing;
    at::Tensor out = at::randn({3, a.size(1), b.size(2)});
    TorchProduct(then).Run(out, a, b, bias);
    const at::Tensor sum = bias.defined() ? a.bmm(b) + bias : a.bmm(b);
    ASSERT_LT(Gap(out, then == Then::kRelu ? sum.relu() : sum), 1e-4) << a.sizes() << b.sizes();
  }
}

// Doubles go through LibTorch's own calls, as tensors on a GPU do.
TEST(OnePassFunctions, AgreeWithLibTorchsCalls) {
  at::manual_seed(1);
  for (const at::Tensor& output : {at::randn({2, 9, 37}).relu(), at::Tensor()}) {
    at::Tensor floats = at::randn({2, 9, 37});
    at::Tensor doubles = floats.to(at::kDouble);
    at::Tensor float_sums = at::ones({2, 1, 37});
    at::Tensor double_sums = float_sums.to(at::kDouble);
    ThroughReluAndBias(floats, output, float_sums);
    ThroughReluAndBias(doubles, output.defined() ? output.to(at::kDouble) : output, double_sums);
    EXPECT_EQ(Gap(floats, doubles), 0);
    EXPECT_LT(Gap(float_sums, double_sums), 1e-5);
  }

  at::Tensor floats = at::randn({2, 77}) * at::tensor({0.1F, 1.0F}).unsqueeze(1);
  at::Tensor doubles = floats.to(at::kDouble);
  at::Tensor float_norms = at::zeros({2, 1});
  at::Tensor double_norms = float_norms.to(at::kDouble);
  ClipNorms(floats, 3, float_norms);
  ClipNorms(doubles, 3, double_norms);
  EXPECT_LT(Gap(floats, doubles), 1e-6);
  EXPECT_LT(Gap(float_norms, double_norms), 1e-5);
  EXPECT_NEAR(floats[1].norm().item<double>(), 3, 1e-5);
}

}  // namespace
}  // namespace apex
