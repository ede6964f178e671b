#include "learner/update/group_trainer.h"

#include <cmath>

#include "actor/block_maker.h"
#include "common/storage/packed.h"
#include "learner/update/target_table.h"
#include "model/ensemble.h"
#include "replay_server/group_replay.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

double NoPreference(const Agent&, std::span<const float>) { return 0; }

// The three roles' algorithms in one thread, without lag.
void TrainHere(const Plan& plan, GroupTrainer& trainer) {
  PrepareComputeThread();
  const Group& group = plan.groups[0];
  const Schedule schedule(plan.settings);
  BlockMaker maker(plan, group);
  GroupTables tables({plan.settings, Ints(group.size()), plan.rows(),
                      ActionSpace(plan.settings).ActionCount(group[0].side)});
  RoundInput input;
  for (; input.round < schedule.rounds(); ++input.round) {
    maker.Load(group, trainer.weights(), 1);
    input.blocks.clear();
    for (int64_t k = schedule.BlocksBefore(input.round); k < schedule.BlocksBefore(input.round + 1);
         ++k) {
      const Experience& block = maker.Play(group, k, 0.5);
      input.blocks.push_back({block.transitions, block.td_errors, {}});
    }
    const proto::Batches batches = tables.Play(input);
    input.td_errors = Must(trainer.TrainRound(Must(Unpack<Transition>(batches.transitions())),
                                              Must(Unpack<float>(batches.weights()))));
  }
}

// The log price moves 1% a bar, and keeps its direction three times in four. State 1 is a rise.
struct MarkovMarket {
  MarkovMarket() {
    Random random(Purpose::kSynth, {1});
    std::vector<double> closes = {100};
    std::array<double, 2> visits{};
    for (int state = 1; closes.size() < 200'000;) {
      const int next = random.Uniform() < 0.75 ? state : 1 - state;
      ++visits[state];
      rises[state] += next;
      closes.push_back(closes.back() * std::exp(next == 1 ? 0.01 : -0.01));
      state = next;
    }
    for (const int state : {0, 1}) rises[state] /= visits[state];
    bars = WeekdayBars(closes);
  }

  // [state][position][target], in volatilities, at a cost of 0.3 of one and a discount of 0.8.
  auto ValueIteration() const {
    std::array<std::array<std::array<double, 2>, 2>, 2> q{};
    for (int sweep = 0; sweep < 8 * 200; ++sweep) {
      const int state = sweep & 1;
      const int position = sweep >> 1 & 1;
      const int target = sweep >> 2 & 1;
      q[state][position][target] =
          -0.3 * std::abs(target - position) +
          rises[state] * (target + 0.8 * std::ranges::max(q[1][target])) +
          (1 - rises[state]) * (-target + 0.8 * std::ranges::max(q[0][target]));
    }
    return q;
  }

  Bars bars;
  std::array<double, 2> rises{};
};

// Trains on the Markov market, then calls `check` with the Q-values of each state and position.
void ForEachTrainedState(const Plan& plan, auto check) {
  GroupTrainer trainer(plan, plan.groups[0], NoPreference);
  TrainHere(plan, trainer);
  QFunction q(ShapeOf(plan.settings, 1, Side::kSwing), 1, 1, QFunction::Inputs::kOwn);
  std::ranges::copy(trainer.weights(), q.weights().begin());
  for (int state = 0; state < 2; ++state) {
    for (int position = 0; position < 2; ++position) {
      std::ranges::copy(std::array{2 * state - 1, position}, q.input(0, 0));
      q.Evaluate();
      check(q, state, position);
    }
  }
}

TEST(Learning, QConvergesToValueIterationOnAMarkovMarketWithCosts) {
  const MarkovMarket market;
  const auto expected = market.ValueIteration();
  for (const char* variant :
       {"network.twin=false", "network.twin=true", "replay.sampling=uniform"}) {
    const Plan plan = PlanFor(market.bars, With({variant,
                                                 "features.window=1",
                                                 "features.horizons=[]",
                                                 "features.volatility_window=0",
                                                 "market.fill=close",
                                                 "market.cost_bps=30",
                                                 "market.fractional_above=0",
                                                 "train.discount=0.8",
                                                 "train.n_step=1",
                                                 "replay.beta=1",
                                                 "train.l1=0",
                                                 "train.weight_decay=0",
                                                 "train.huber_delta=100",
                                                 "train.target_period=50",
                                                 "train.updates=6000",
                                                 "train.batch_size=256",
                                                 "train.samples_per_insert=1",
                                                 "replay.capacity=2000000",
                                                 "network.hidden=[32]",
                                                 "ensemble.seeds=1"}));
    ForEachTrainedState(plan, [&](const QFunction& q, int state, int position) {
      for (const auto& [action, target] : {std::pair{0, position}, {1, 1}, {2, 0}}) {
        EXPECT_NEAR(q.Q(0, 0, action), expected[state][position][target], 0.05) << variant;
      }
    });
  }
}

TEST(Learning, RecipesReachValueIterationsAdvantagesWhateverIsPlayed) {
  const MarkovMarket market;
  const auto expected = market.ValueIteration();
  const Plan plan = PlanFor(
      market.bars, With({"train.method=recipes", "features.window=1", "features.horizons=[]",
                         "features.volatility_window=0", "market.fill=close", "market.cost_bps=30",
                         "market.fractional_above=0", "train.discount=0.8", "replay.beta=1",
                         "train.l1=0", "train.weight_decay=0", "train.target_period=50",
                         "train.updates=3000", "train.batch_size=256", "train.samples_per_insert=1",
                         "replay.capacity=1000000", "network.hidden=[8]", "ensemble.seeds=1"}));
  ForEachTrainedState(plan, [&](const QFunction& q, int state, int position) {
    const auto& values = expected[state][position];
    EXPECT_NEAR(q.Q(0, 0, 1) - q.Q(0, 0, 2), values[1] - values[0], 0.03);
  });
}

TEST(Learning, RecipesReachValueIterationOnALadderWithCostsAndRisk) {
  const MarkovMarket market;
  constexpr std::array kPositions = {-1.0, -0.5, 0.0, 0.5, 1.0};
  std::array<std::array<std::array<double, 5>, 5>, 2> expected{};  // [state][held][target]
  for (int sweep = 0; sweep < 50 * 200; ++sweep) {
    const int state = sweep % 2;
    const int held = sweep / 2 % 5;
    const int target = sweep / 10 % 5;
    const double position = kPositions[target];
    const auto after = [&](int next) {
      return 100 * std::log1p(position * std::expm1(next == 1 ? 0.01 : -0.01)) +
             0.8 * std::ranges::max(expected[next][target]);
    };
    expected[state][held][target] = -0.2 * std::abs(position - kPositions[held]) -
                                    0.7 * position * position / 2 + market.rises[state] * after(1) +
                                    (1 - market.rises[state]) * after(0);
  }
  const Plan plan = PlanFor(market.bars, With({"train.method=recipes",
                                               "features.window=1",
                                               "features.horizons=[]",
                                               "market.positions=[-1,-0.5,0,0.5,1]",
                                               "train.risk_aversion=0.7",
                                               "features.volatility_window=0",
                                               "market.fill=close",
                                               "market.cost_bps=20",
                                               "market.fractional_above=0",
                                               "train.discount=0.8",
                                               "replay.beta=1",
                                               "train.l1=0",
                                               "train.weight_decay=0",
                                               "train.target_period=50",
                                               "train.updates=3000",
                                               "train.batch_size=256",
                                               "train.samples_per_insert=1",
                                               "replay.capacity=1000000",
                                               "network.hidden=[8]",
                                               "ensemble.seeds=1"}));
  GroupTrainer trainer(plan, plan.groups[0], NoPreference);
  TrainHere(plan, trainer);
  QFunction q(ShapeOf(plan.settings, 1, Side::kLadder), 1, 1, QFunction::Inputs::kOwn);
  std::ranges::copy(trainer.weights(), q.weights().begin());
  for (int i = 0; i < 50; ++i) {
    const auto [state, held, target] = std::tuple(i % 2, i / 2 % 5, i / 10);
    std::ranges::copy(std::array{2.0 * state - 1, kPositions[held]}, q.input(0, 0));
    q.Evaluate();
    EXPECT_NEAR(q.Q(0, 0, target) - q.Q(0, 0, 2),
                expected[state][held][target] - expected[state][held][2], 0.03)
        << i;
  }
}

// A group of two whose first round is one batch: exactly one block.
struct OneBlock {
  Plan plan =
      PlanFor(Synthesize({.bars = 400}).bars,
              With({"ensemble.seeds=2", "train.batch_size=256", "train.round_updates=1",
                    "train.updates=2", "features.open_profit=true", "train.huber_delta=0.1"}));
  GroupTrainer trainer{plan, plan.groups[0], NoPreference};
  std::vector<float> importance = std::vector<float>(512, 0.3F);

  Experience Play() const {
    BlockMaker maker(plan, plan.groups[0]);
    maker.Load(plan.groups[0], trainer.weights(), 1);
    return maker.Play(plan.groups[0], 0, 0.5);
  }
};

TEST(Priorities, AreTheAbsoluteTdErrorOnWhichActorAndLearnerAgree) {
  OneBlock run;
  const Experience block = run.Play();
  EXPECT_THAT(Must(run.trainer.TrainRound(block.transitions, run.importance)),
              testing::Pointwise(testing::FloatNear(1e-5), block.td_errors));
}

TEST(Divergence, IsNeverPublishedAndSparesTheRestOfTheGroup) {
  OneBlock sound;
  OneBlock poisoned;
  Experience block = sound.Play();
  Must(sound.trainer.TrainRound(block.transitions, sound.importance));
  block.transitions[0].n_step_return = NAN;
  const auto finite =
      testing::Each(testing::Truly([](float value) { return std::isfinite(value); }));
  EXPECT_THAT(Must(poisoned.trainer.TrainRound(block.transitions, poisoned.importance)), finite);
  EXPECT_THAT(poisoned.trainer.weights(), finite);
  const std::vector<TrainedAgent> agents = poisoned.trainer.agents();
  EXPECT_TRUE(agents[0].diverged);
  EXPECT_TRUE(agents[0].snapshots.empty());
  EXPECT_EQ(agents[1].snapshots, sound.trainer.agents()[1].snapshots);
}

std::vector<float> WeightsOf(const GroupTrainer& trainer) {
  return {trainer.weights().begin(), trainer.weights().end()};
}

// Fed from the host, and fed on `device`, over rounds that end epochs and cut the last one short.
void ExpectFeedsAgree(const std::string& device, float tolerance) {
  for (Strings variant : {Strings{"features.open_profit=true", "network.twin=true"},
                          {"market.style=intraday"},
                          {"market.positions=[-1,0,0.5]"},
                          {"ensemble.seeds=16", "train.group_size=16"}}) {
    variant.insert(variant.begin(), {"features.weeks=3", "ensemble.seeds=1", "train.updates=23",
                                     "train.round_updates=10", "train.epochs=4",
                                     "train.batch_size=24", "train.target_period=6"});
    Plan plan = PlanFor(Synthesize({.bars = 400, .overnight = 0.2}).bars, With(variant));
    plan.walks[0].scaling.offsets[1] = 0.5;
    Plan there = plan;
    there.settings.train_device = device;
    GroupTrainer host(plan, plan.groups[0], NoPreference);
    GroupTrainer fed(there, there.groups[0], NoPreference, GroupTrainer::Gathering::kOnDevice);
    TrainHere(plan, host);
    TrainHere(there, fed);
    EXPECT_THAT(WeightsOf(fed), testing::Pointwise(testing::FloatNear(tolerance), WeightsOf(host)));
    EXPECT_NEAR(fed.agents()[0].epochs.at(3).td_error, host.agents()[0].epochs.at(3).td_error,
                tolerance);
  }
}

TEST(DeviceFeed, GivesTheHostsUpdatesExactly) { ExpectFeedsAgree("cpu", 0); }

TEST(DeviceFeed, GivesTheHostsUpdatesAsACudaGraph) {
  if (!CheckDevice("cuda").ok()) GTEST_SKIP() << "needs a CUDA build of LibTorch and a GPU";
  ExpectFeedsAgree("cuda", 5e-3F);
}

// The device's feed has no table. The two walks' spans differ, and neither fills whole batches.
TEST(TargetTable, ChangesNoWeight) {
  for (const char* tau : {"train.target_tau=1", "train.target_tau=0.3"}) {
    Settings settings = With({tau, "ensemble.seeds=1", "train.updates=30", "train.round_updates=4",
                              "train.batch_size=200", "train.target_period=7"});
    const Universe universe = Must(Universe::Make({Synthesize({.bars = 400}).bars}, settings));
    const Plan plan = PlanOver(
        universe, {{{100, 230}, {230, 230}, {230, 230}}, {{130, 400}, {400, 400}, {400, 400}}});
    ASSERT_TRUE(TargetTable::Pays(plan));
    ASSERT_EQ(plan.groups[0].size(), 2);
    GroupTrainer with(plan, plan.groups[0], NoPreference);
    GroupTrainer without(plan, plan.groups[0], NoPreference, GroupTrainer::Gathering::kOnDevice);
    TrainHere(plan, with);
    TrainHere(plan, without);
    EXPECT_THAT(WeightsOf(with), testing::Pointwise(testing::FloatNear(1e-5), WeightsOf(without)))
        << tau;
  }
}

TEST(TargetTable, IsOnlyForFewStatesThatARowAndAPositionName) {
  const Bars bars = Synthesize({.bars = 400, .overnight = 0.2}).bars;
  EXPECT_TRUE(TargetTable::Pays(PlanFor(bars, With({}))));
  for (const char* setting : {"features.open_profit=true", "network.twin=true",
                              "market.style=intraday", "train.target_period=1"}) {
    EXPECT_FALSE(TargetTable::Pays(PlanFor(bars, With({setting})))) << setting;
  }
}

TEST(Checkpoint, TwoUpdatesEqualOneARestartAndOneMore) {
  OneBlock whole;
  OneBlock restarted;
  const Experience block = whole.Play();
  Must(whole.trainer.TrainRound(block.transitions, whole.importance));
  ASSERT_OK(restarted.trainer.Restore(whole.trainer.Checkpoint(), 1));
  EXPECT_EQ(Must(restarted.trainer.TrainRound(block.transitions, whole.importance)),
            Must(whole.trainer.TrainRound(block.transitions, whole.importance)));
  EXPECT_TRUE(restarted.trainer.Checkpoint().SerializeAsString() ==
              whole.trainer.Checkpoint().SerializeAsString());
}

TEST(Batches, ThatReachOutsideTheTrainingSpanAreRefused) {
  OneBlock run;
  Experience block = run.Play();
  block.transitions[9].next_row = 399;
  EXPECT_TRUE(absl::IsDataLoss(run.trainer.TrainRound(block.transitions, run.importance).status()));
}

TEST(Snapshots, TheBestOnValidationIsKeptOrAllAre) {
  for (const auto& [keep, expected] :
       {std::pair{Snapshots::kBest, std::vector{3.0F}}, {Snapshots::kAll, {1, 3, 2}}}) {
    TrainedAgent trained{};
    for (const float score : {1.0F, 3.0F, 2.0F})
      EndEpoch({0, score}, std::array{score}, keep, trained);
    EXPECT_EQ(trained.snapshots, expected);
  }
}

}  // namespace
}  // namespace apex
