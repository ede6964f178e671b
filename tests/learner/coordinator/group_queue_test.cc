#include "learner/coordinator/group_queue.h"

#include "model/ensemble.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

constexpr absl::Duration kAtOnce = absl::ZeroDuration();

// Three groups of one agent each.
class Queue : public testing::Test {
 protected:
  // A diverged agent has no weights, which makes it the smallest sound result.
  proto::Report Result() const {
    proto::Report report;
    const std::vector<EpochRecord> epochs(Epochs(plan_.settings));
    *report.mutable_result()->mutable_agents() = RecordsOf({{{}, true, {}, epochs}});
    return report;
  }

  std::shared_ptr<GroupQueue> QueueIn(const std::shared_ptr<CheckpointStore>& store) const {
    auto queue = std::make_shared<GroupQueue>(std::make_shared<Workload>(std::vector{plan_, plan_}),
                                              store, 1);
    EXPECT_OK(queue->Admit(0));
    return queue;
  }

  Scratch scratch_;
  Plan plan_ =
      PlanFor(Synthesize({.bars = 400}).bars, With({"ensemble.seeds=3", "train.group_size=1"}));
  std::shared_ptr<CheckpointStore> store_ = std::make_shared<CheckpointStore>(scratch_ / "store");
  std::shared_ptr<GroupQueue> queue_ = QueueIn(store_);
};

TEST_F(Queue, GivesEachGroupToOneLearnerAndALostGroupFirst) {
  EXPECT_EQ(queue_->Take(kAtOnce), 0);
  EXPECT_EQ(queue_->Take(kAtOnce), 1);
  queue_->Release(0);
  EXPECT_EQ(queue_->Take(kAtOnce), 0);
  EXPECT_EQ(queue_->Take(kAtOnce), 2);
  EXPECT_EQ(queue_->Take(kAtOnce), std::nullopt);
  ASSERT_OK(queue_->Admit(1));
  EXPECT_EQ(queue_->Take(kAtOnce), 3);
}

TEST_F(Queue, NeverTrainsAFinishedGroupAgainEvenAfterARestart) {
  ASSERT_EQ(queue_->Take(kAtOnce), 0);
  EXPECT_FALSE(Must(queue_->AwaitOutcome(0, kAtOnce)));
  proto::Report report = Result();
  ASSERT_OK(queue_->Record(0, report));
  queue_->Release(0);
  EXPECT_EQ(queue_->Take(kAtOnce), 1);

  ASSERT_OK(store_->Flush());
  const auto again = QueueIn(std::make_shared<CheckpointStore>(scratch_ / "store"));
  EXPECT_TRUE(Must(again->AwaitOutcome(0, kAtOnce)));
  EXPECT_EQ(again->Take(kAtOnce), 1);
}

TEST_F(Queue, KeepsNothingOfAReportThatDoesNotFit) {
  ASSERT_EQ(queue_->Take(kAtOnce), 0);
  proto::Report two_agents = Result();
  two_agents.mutable_result()->add_agents();
  two_agents.set_restarts(1);
  EXPECT_FALSE(queue_->Record(0, two_agents).ok());
  proto::Report junk;
  junk.set_checkpoint("junk");
  EXPECT_FALSE(queue_->Record(0, junk).ok());
  EXPECT_EQ(Must(queue_->CheckpointOf(0)), "");
  EXPECT_FALSE(Must(queue_->AwaitOutcome(0, kAtOnce)));
  EXPECT_EQ(queue_->TakeRestarts(), 0);
}

TEST_F(Queue, ClosingEndsEveryWaitWithTheFirstError) {
  queue_->Close(absl::InternalError("first"));
  queue_->Close(absl::InternalError("second"));
  EXPECT_EQ(queue_->Take(absl::InfiniteDuration()), std::nullopt);
  EXPECT_EQ(queue_->AwaitOutcome(0, absl::InfiniteDuration()).status().message(), "first");
}

}  // namespace
}  // namespace apex
