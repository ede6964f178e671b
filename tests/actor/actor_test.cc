#include <cmath>

#include "actor/block_maker.h"
#include "model/ensemble.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

TEST(NStep, AgreesWithTheDefinitionAtBothKindsOfEnding) {
  constexpr int kN = 3;
  constexpr float kGamma = 0.9F;
  Random random(Purpose::kActing, {1});
  const auto number = [&] { return static_cast<float>(random.Uniform() - 0.5); };
  for (int length = 1; length <= kN + 2; ++length) {
    for (const bool terminates : {false, true}) {
      // An episode that terminates is followed by another, whose rewards must not leak in.
      std::vector<LaneStep> lane(length + (terminates ? 3 : 1));
      for (int t = 0; t < std::ssize(lane); ++t) {
        lane[t] = {t, 0, 0, number(), t % 3, number(), number(), terminates && t == length - 1};
      }
      std::vector<Transition> transitions(lane.size() - 1);
      std::vector<float> errors(lane.size() - 1);
      MakeTransitions(lane, kN, kGamma, transitions, errors);
      for (int t = 0; t < length; ++t) {
        const int m = std::min(kN, length - t);
        double expected = 0;
        for (int k = 0; k < m; ++k) expected += std::pow(kGamma, k) * lane[t + k].reward;
        const double discount = terminates && t + m == length ? 0 : std::pow(kGamma, m);
        EXPECT_EQ(transitions[t].next_row, t + m);
        EXPECT_NEAR(transitions[t].n_step_return, expected, 1e-6);
        EXPECT_NEAR(transitions[t].discount, discount, 1e-6);
        EXPECT_NEAR(errors[t],
                    std::abs(expected + discount * lane[t + m].best_q - lane[t].action_q), 1e-6);
      }
    }
  }
}

Plan SmallPlan(Strings assignments) {
  assignments.emplace_back("ensemble.seeds=2");
  return PlanFor(Synthesize({.bars = 300}).bars, With(assignments));
}

Experience Play(const Plan& plan, const Group& group, const Ints& blocks, double epsilon,
                int expected_blocks = 1) {
  std::vector<float> weights;
  for (const Agent& agent : group) {
    AppendInitialWeights(ShapeOf(plan.settings, plan.features.Width(), agent.side),
                         Random(Purpose::kWeights, {agent.number}), weights);
  }
  BlockMaker maker(plan, group);
  maker.Load(group, weights, expected_blocks);
  Experience last;
  for (const int block : blocks) last = maker.Play(group, block, epsilon);
  return last;
}

TEST(Block, DependsOnItsNumberAndNotOnWhatCameBefore) {
  const Plan plan = SmallPlan({});
  const Experience alone = Play(plan, plan.groups[0], {5}, 0.3);
  const Experience later = Play(plan, plan.groups[0], {1, 2, 5}, 0.3);
  EXPECT_EQ(later.transitions, alone.transitions);
  EXPECT_EQ(later.td_errors, alone.td_errors);
  EXPECT_NE(Play(plan, plan.groups[0], {6}, 0.3).transitions, alone.transitions);
}

TEST(Block, IsTheSameWhenEveryStateIsComputedAhead) {
  for (const char* assignment : {"market.style=swing", "market.style=intraday",
                                 "market.positions=[-1,-0.5,0,1]", "market.positions=[0.5,1]"}) {
    const Plan plan = PlanFor(Synthesize({.bars = 300}).bars, With({assignment}));
    const Experience lane_by_lane = Play(plan, plan.groups[0], {5}, 0.3, 0);
    const Experience ahead = Play(plan, plan.groups[0], {5}, 0.3, 1000);
    EXPECT_EQ(ahead.transitions, lane_by_lane.transitions) << assignment;
    EXPECT_EQ(ahead.td_errors, lane_by_lane.td_errors) << assignment;
  }
}

TEST(Block, LanesAndAgentsSideBySideEqualSeparateRuns) {
  const Plan wide = SmallPlan({"actor.lanes=4"});
  const std::vector<Transition> together = Play(wide, wide.groups[0], {0}, 0.3).transitions;
  EXPECT_EQ(Play(wide, {wide.groups[0][1]}, {0}, 0.3).transitions,
            std::vector(together.begin() + 32, together.end()));
  const Plan narrow = SmallPlan({"actor.lanes=1"});
  EXPECT_EQ(Play(narrow, {narrow.groups[0][0]}, {0}, 0.3).transitions,
            std::vector(together.begin(), together.begin() + 8));
}

TEST(Block, CoversItsSpanAndNeverLeavesIt) {
  const Plan plan = SmallPlan({"actor.lanes=2000"});
  const Experience block = Play(plan, plan.groups[0], {0}, 0.25);
  EXPECT_EQ(std::ranges::min(block.transitions, {}, &Transition::row).row,
            plan.walks[0].symbols[0].rows.begin);
  EXPECT_EQ(std::ranges::max(block.transitions, {}, &Transition::next_row).next_row, 298);
  EXPECT_NEAR(static_cast<double>(block.random_actions) / 32'000, 0.25, 0.01);
}

TEST(Block, DrawsEverySymbolsRowsAlikeAndScalesRewardsByItsOwnVolatility) {
  Settings settings = With({"actor.lanes=4000", "ensemble.seeds=1"});
  const Universe universe = Must(Universe::Make(
      {Synthesize({.bars = 389}).bars, Synthesize({.bars = 189, .volatility = 0.05}).bars},
      settings));
  const Plan plan = PlanOver(universe, {{{80, 389}, {389, 389}, {389, 389}}});
  std::array<double, 2> counts{};
  std::array<double, 2> squares{};
  for (const Transition& t : Play(plan, plan.groups[0], {0}, 1).transitions) {
    ASSERT_TRUE(plan.walks[0].Holds(t.row, t.next_row));
    ++counts[t.row / 389];
    squares[t.row / 389] += t.n_step_return * t.n_step_return;
  }
  EXPECT_NEAR(counts[0] / counts[1], 300.0 / 100, 0.3);
  EXPECT_NEAR(squares[0] / counts[0], squares[1] / counts[1], 0.2);
}

TEST(Block, AnIntradayRewardIsTheNextDaysTradeAndNothingFollows) {
  const Plan plan =
      SmallPlan({"market.style=intraday", "market.cost_bps=0", "market.fractional_above=0"});
  const Agent short_agent = plan.groups[0][2];
  ASSERT_EQ(short_agent.side, Side::kShort);
  for (const Transition& t : Play(plan, {short_agent}, {0}, 1).transitions) {
    const double rise = plan.prices.close[t.row + 1] / plan.prices.entry[t.row + 1] - 1;
    EXPECT_NEAR(t.n_step_return * plan.walks[0].symbols[0].volatility,
                t.action * std::log(1 - rise), 1e-8);
    EXPECT_EQ(t.discount, 0);
  }
}

}  // namespace
}  // namespace apex
