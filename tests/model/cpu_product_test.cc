#include "model/cpu_product.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace apex {
namespace {

// Random matrices with a gap after each agent's, as in a stack of parameters.
struct Stack {
  Stack(Extents sizes, bool by_columns, int64_t gap, std::mt19937& random)
      : values(sizes[0] * (sizes[1] * sizes[2] + gap)),
        view{values.data(),
             sizes,
             {sizes[1] * sizes[2] + gap, by_columns ? 1 : sizes[2], by_columns ? sizes[1] : 1}} {
    std::uniform_real_distribution<float> uniform(-1, 1);
    for (float& value : values) value = uniform(random);
  }

  float At(int64_t agent, int64_t row, int64_t column) const {
    return view.Of(agent)[row * view.strides[1] + column * view.strides[2]];
  }
  Matrices Only(int64_t agent) const {
    return {view.Of(agent), {1, view.sizes[1], view.sizes[2]}, view.strides};
  }

  std::vector<float> values;
  Matrices view;
};

TEST(CpuProduct, GivesEachAgentTheRightProductAndTheBitsThatItGetsAlone) {
  PrepareComputeThread();
  for (int seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto up_to = [&](int64_t most) {
      return std::uniform_int_distribution<int64_t>(1, most)(random);
    };
    const int64_t agents = 1 + up_to(7);
    const int64_t rows = up_to(140);
    const int64_t terms = up_to(140);
    const int64_t columns = up_to(140);
    const Stack a({agents, rows, terms}, seed % 3 == 1, 0, random);
    const Stack b({agents, terms, columns}, seed % 3 == 2, 16 * (up_to(2) - 1), random);
    const Stack together({agents, rows, columns}, false, 16 * (up_to(2) - 1), random);
    const Stack alone(together.view.sizes, false, 0, random);
    CpuProduct().Run(together.view, a.view, b.view);

    CpuProduct single;
    for (int64_t agent = 0; agent < agents; ++agent) {
      single.Run(alone.Only(agent), a.Only(agent), b.Only(agent));
      const float* first = alone.view.Of(agent);
      ASSERT_TRUE(std::equal(first, first + rows * columns, together.view.Of(agent))) << seed;

      const int64_t row = up_to(rows) - 1;
      const int64_t column = up_to(columns) - 1;
      double sum = 0;
      for (int64_t k = 0; k < terms; ++k) sum += a.At(agent, row, k) * b.At(agent, k, column);
      ASSERT_NEAR(together.At(agent, row, column), sum, 1e-4) << seed;
    }
  }
}

}  // namespace
}  // namespace apex
