#include "learner/recipes/lookahead.h"

#include <ATen/ATen.h>

#include "tests/support/fixtures.h"

namespace apex {
namespace {

TEST(Lookahead, GivesTheAdoptedNetworksOutputsWithATableAndWithout) {
  PrepareComputeThread();
  at::manual_seed(1);
  constexpr int kBatch = 20;
  const Plan plan = PlanFor(Synthesize({.bars = 500}).bars, With({"market.positions=[-1,0,1]"}));
  const HoldingNetwork network(plan.features.Width(), {32, 32}, ActionSpace(plan.settings),
                               Side::kLadder);
  const Span rows = plan.walks[0].StateRows();
  const Observer observer(plan.features, plan.walks[0].scaling, 0);
  const std::vector<AgentMarket> markets = {{observer, rows},
                                            {observer, {rows.begin + 50, rows.end}}};
  const at::Tensor parameters = at::randn({2, PaddedSize(network.Size())});

  Random random(Purpose::kSampling, {1});
  std::vector<HoldingSample> samples(size_t{2} * kBatch);
  for (HoldingSample& sample : samples) {
    sample.transition.row = rows.end - 4 - random.Below(100);
    sample.transition.next_row = sample.transition.row + 3;
  }
  Lookahead by_batch(network, at::zeros_like(parameters), markets, kBatch, 1);
  Lookahead by_table(network, at::zeros_like(parameters), markets, kBatch, 1000);
  for (Lookahead* lookahead : {&by_batch, &by_table}) lookahead->Adopt(parameters);
  by_batch.LookUp(samples, &HoldingSample::online);
  by_table.LookUp(samples, &HoldingSample::target);

  HoldingStreams direct(network, parameters, 2);
  for (size_t i = 0; i < samples.size(); ++i) {
    const HoldingSample& sample = samples[i];
    auto* inputs = DataOf<float>(direct.inputs(), i / kBatch);
    observer.Observe(sample.transition.row + 1, {}, inputs);
    observer.Observe(sample.transition.next_row, {}, inputs + observer.size());
    direct.Run();
    for (int k = 0; k <= network.holdings(); ++k) {
      EXPECT_EQ(sample.online.next[k], sample.target.next[k]);
      EXPECT_EQ(sample.online.last[k], sample.target.last[k]);
      EXPECT_NEAR(sample.online.next[k], direct.Outputs(i / kBatch, 0)[k], 1e-3);
      EXPECT_NEAR(sample.online.last[k], direct.Outputs(i / kBatch, 1)[k], 1e-3);
    }
  }
}

}  // namespace
}  // namespace apex
