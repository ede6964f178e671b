#include "rl/epsilon.h"

#include <set>

#include "tests/support/fixtures.h"

namespace apex {
namespace {

TEST(ActorRotation, EveryActorPlaysInEachTurnAndAFewBlocksSpanAllEpsilons) {
  for (int actors = 1; actors <= 1024; ++actors) {
    const ActorRotation rota(actors);
    std::set<int> played;
    for (int block = 5; block < 5 + actors; ++block) played.insert(rota.SlotOf(block));
    ASSERT_EQ(played.size(), actors);
    // Any 12 blocks in a row reach each quarter of the slots.
    for (int first = 0; first < actors && actors >= 4; ++first) {
      std::set<int> quarters;
      for (int block = first; block < first + 12; ++block) {
        quarters.insert(4 * rota.SlotOf(block) / actors);
      }
      ASSERT_EQ(quarters.size(), 4) << actors << " actors, from block " << first;
    }
  }
}

TEST(ActorRotation, ActorsThatWouldNeverPlayAreRefused) {
  EXPECT_OK(CheckEveryActorPlays(With({"train.actors=24", "train.updates=500"})));
  EXPECT_THAT(CheckEveryActorPlays(With({"train.actors=32", "train.updates=500"})),
              IsBadInput("8 actors would never play"));
  EXPECT_THAT(CheckEveryActorPlays(With({"train.actors=360"})), IsBadInput("195 actors"));
  EXPECT_OK(CheckEveryActorPlays(With({"train.actors=360", "actor.lanes=8"})));
}

}  // namespace
}  // namespace apex
