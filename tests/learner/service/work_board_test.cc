#include "learner/service/work_board.h"

#include "tests/support/fixtures.h"

namespace apex {
namespace {

TEST(WorkBoard, ASlotsNextHolderRepeatsWhatIsNotRetired) {
  WorkBoard board(2);
  board.Post({0, 0, 0, nullptr, {}}, 0, 3);
  board.Post({0, 0, 1, nullptr, {}}, 3, 5);
  ASSERT_EQ(board.Lease(), 0);
  EXPECT_THAT(board.Next(0).blocks, testing::ElementsAre(0, 2));
  EXPECT_THAT(board.Next(0).blocks, testing::ElementsAre(4));
  EXPECT_FALSE(board.HasRequest(0));
  board.Retire(0, 0);
  board.Release(0);
  ASSERT_EQ(board.Lease(), 0);
  EXPECT_THAT(board.Next(0).blocks, testing::ElementsAre(4));
  EXPECT_EQ(board.Lease(), 1);
  EXPECT_EQ(board.FreeSlots(), 0);
}

}  // namespace
}  // namespace apex
