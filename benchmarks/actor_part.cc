// One actor on the small workload, from a block request to packed blocks, beside its forward pass
// alone.
#include <benchmark/benchmark.h>

#include "actor/player.h"
#include "common/storage/packed.h"
#include "market/synth.h"
#include "model/ensemble.h"

namespace apex {
namespace {

Plan SmallPlan(int64_t agents) {
  Settings settings = PlainDefaults();
  settings.features_window = 31;
  settings.features_horizons = {};
  settings.ensemble_seeds = static_cast<int>(agents);
  const Universe universe = Universe::Make({Synthesize({.bars = 5000}).bars}, settings).value();
  const auto walks = PlanWalks(universe.calendar, universe.FirstDate(), settings);
  return SplitByUpdates(MakePlan(universe, universe.features(), walks.value(), 0).value()).front();
}

NetworkShape ShapeIn(const Plan& plan) {
  return ShapeOf(plan.settings, plan.features.Width(), Side::kSwing);
}

void Actor(benchmark::State& state) {
  PrepareComputeThread();
  const Plan plan = SmallPlan(state.range());
  std::vector<float> weights;
  for (const Agent& agent : plan.groups[0]) {
    AppendInitialWeights(ShapeIn(plan), Random(Purpose::kWeights, {agent.number}), weights);
  }
  proto::BlockRequest request;
  request.set_weights(Pack(weights));
  request.add_blocks(0);
  const Workload workload({plan});
  Player player(workload, 0);
  int64_t transitions = 0;
  while (state.KeepRunning()) {
    request.set_blocks(0, request.blocks(0) + 1);
    const absl::Status status = player.Play(request, [&](const proto::Block& block) {
      transitions += block.report().transitions();
      return !block.SerializeAsString().empty();
    });
    if (!status.ok()) state.SkipWithError(status.ToString());
  }
  state.SetItemsProcessed(transitions);
}
BENCHMARK(Actor)->ArgName("agents")->Arg(1)->Arg(4);

void ForwardPassAlone(benchmark::State& state) {
  PrepareComputeThread();
  const Plan plan = SmallPlan(state.range());
  const int lanes = plan.settings.actor_lanes;
  QFunction q(ShapeIn(plan), plan.settings.ensemble_seeds, lanes, QFunction::Inputs::kOwn);
  while (state.KeepRunning()) q.Evaluate();
  state.SetItemsProcessed(state.iterations() * state.range() * lanes);
}
BENCHMARK(ForwardPassAlone)->ArgName("agents")->Arg(1)->Arg(4);

}  // namespace
}  // namespace apex
