#include "replay_server/group_replay.h"

#include <cmath>

#include "common/storage/packed.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

// One agent. Round 0 takes blocks 0 and 1, and each later round one more. A round draws 8 samples.
Settings Small() {
  return With({"actor.lanes=1", "actor.steps=4", "replay.warm_up=4", "train.batch_size=8",
               "train.round_updates=1", "train.samples_per_insert=2", "train.lag=2",
               "train.updates=50", "replay.alpha=1"});
}

proto::Block BlockOf(int number, float error = 1) {
  std::vector<Transition> transitions(4);
  for (int i = 0; i < 4; ++i) transitions[i].row = transitions[i].next_row = 4 * number + i;
  proto::Block block;
  block.set_number(number);
  block.set_transitions(Pack(transitions));
  block.set_td_errors(Pack(std::vector<float>(4, error)));
  return block;
}

proto::Priorities PrioritiesOf(int round, float first_error = 1) {
  proto::Priorities priorities;
  priorities.set_round(round);
  priorities.set_td_errors(Pack(std::vector<float>{first_error, 1, 1, 1, 1, 1, 1, 1}));
  return priorities;
}

struct Server {
  GroupShape shape{Small(), {0}, 1000, 3};
  Inbox inbox{shape, 0};
  GroupTables tables{shape};

  void Send(std::initializer_list<int> blocks) {
    for (const int number : blocks) EXPECT_OK(inbox.Add(BlockOf(number)));
  }
  std::vector<int> Round() {
    EXPECT_TRUE(inbox.Ready());
    std::vector<int> rows;
    for (const Transition& t : Must(Unpack<Transition>(tables.Play(inbox.Take()).transitions())))
      rows.push_back(t.row);
    return rows;
  }
};

TEST(Rounds, OrderOfArrivalAndRepeatsChangeNothing) {
  Server orderly;
  orderly.Send({0, 1});
  const std::vector<int> first = orderly.Round();
  orderly.Send({2});
  Server jumbled;
  jumbled.Send({2, 1, 1});
  EXPECT_FALSE(jumbled.inbox.Ready());
  jumbled.Send({0, 2});
  EXPECT_EQ(jumbled.Round(), first);
  jumbled.Send({0});
  EXPECT_EQ(jumbled.Round(), orderly.Round());
  EXPECT_THAT(first, testing::Each(testing::Lt(8)));
}

TEST(Rounds, PrioritiesTakeEffectAfterExactlyTheLag) {
  Server server;
  server.Send({0, 1, 2});
  const int favourite = server.Round().front();
  server.Send({3});
  Server waiting = server;
  ASSERT_OK(server.inbox.Add(PrioritiesOf(0, 1e9)));
  EXPECT_EQ(server.Round(), waiting.Round());
  EXPECT_FALSE(waiting.inbox.Ready());
  EXPECT_THAT(server.Round(), testing::Each(favourite));
}

TEST(Rounds, BadNumbersAreRefusedWithStateUntouched) {
  Server server;
  Server reference;
  for (const float bad : {NAN, INFINITY, -1.0F})
    EXPECT_FALSE(server.inbox.Add(BlockOf(0, bad)).ok());
  proto::Block cut = BlockOf(0);
  cut.mutable_transitions()->pop_back();
  EXPECT_FALSE(server.inbox.Add(cut).ok());
  for (Server* each : {&server, &reference}) each->Send({0, 1, 2});
  EXPECT_EQ(server.Round(), reference.Round());
  EXPECT_FALSE(server.inbox.Add(PrioritiesOf(0, NAN)).ok());
  server.Send({3});
  server.Round();
  EXPECT_FALSE(server.inbox.Ready());
}

TEST(Rounds, NothingIsKeptBeyondTheLag) {
  Server server;
  EXPECT_TRUE(absl::IsOutOfRange(server.inbox.Add(BlockOf(3))));
  EXPECT_TRUE(absl::IsOutOfRange(server.inbox.Add(PrioritiesOf(0))));
}

// Blocks have the priorities 1 and 4 in turn, so the two kinds' weights differ by 4^beta.
TEST(GroupTables, BetaRisesInALineToItsFinalValueByTheMiddleOfTraining) {
  Settings settings = Small();
  settings.replay_priority_floor = 1e-9;
  settings.replay_beta = 0.2;
  settings.replay_final_beta = 0.7;
  GroupTables tables({settings, {0}, 1000, 3});
  int checked = 0;
  for (int round = 0; round < 50; ++round) {
    RoundInput input{.round = round, .td_errors = {}, .blocks = {}};
    for (const float error : {1.0F, 4.0F}) {
      input.blocks.push_back({std::vector<Transition>(4), std::vector<float>(4, error), {}});
    }
    const auto [least, most] =
        std::ranges::minmax(Must(Unpack<float>(tables.Play(input).weights())));
    if (least == most) continue;
    ++checked;
    EXPECT_NEAR(std::log(most / least) / std::log(4), std::min(0.2 + 0.02 * round, 0.7), 1e-4)
        << round;
  }
  EXPECT_GT(checked, 35);
}

}  // namespace
}  // namespace apex
