#include "learner/service/parameter_service.h"

#include <grpcpp/grpcpp.h>

#include <thread>

#include "common/rpc/rpc.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

using ::testing::ElementsAre;

// One actor's call. Destroying it hangs up.
class Actor {
 public:
  explicit Actor(grpc::Server& server)
      : stream_(proto::Parameters::NewStub(server.InProcessChannel({}))->Act(&call_)) {}
  ~Actor() { call_.TryCancel(); }

  proto::Assignment Next() {
    proto::Assignment assignment;
    EXPECT_TRUE(stream_->Read(&assignment));
    return assignment;
  }

 private:
  Call call_;
  std::unique_ptr<grpc::ClientReaderWriter<proto::Nothing, proto::Assignment>> stream_;
};

class Parameters : public testing::Test {
 protected:
  Parameters() { service_.Open(std::make_shared<proto::Workload>(), 2); }
  ~Parameters() override { StopServing(*server_); }

  // Each round asks for four blocks.
  void Post(int round) {
    const auto weights = std::make_shared<std::string>(absl::StrCat("round ", round));
    service_.Post({0, kAttempt, round, weights, {}}, 4 * round, 4 * round + 4);
  }

  static constexpr uint64_t kAttempt = 7;
  Restarts restarts_;
  ParameterService service_{"unix:replay", restarts_};
  std::unique_ptr<grpc::Server> server_ =
      grpc::ServerBuilder().RegisterService(&service_).BuildAndStart();
};

TEST_F(Parameters, EachActorHasItsOwnSlotAndItsShareOfTheBlocks) {
  Actor first(*server_);
  EXPECT_EQ(first.Next().lease().slot(), 0);
  Actor second(*server_);
  EXPECT_EQ(second.Next().lease().slot(), 1);
  EXPECT_EQ(service_.FreeSlots(), 0);
  Post(0);
  EXPECT_THAT(first.Next().request().blocks(), ElementsAre(0, 2));
  EXPECT_THAT(second.Next().request().blocks(), ElementsAre(1, 3));
}

TEST_F(Parameters, ASpareActorTakesALostSlotAndRepeatsTheRoundsNotYetDrawn) {
  auto lost = std::make_unique<Actor>(*server_);
  ASSERT_EQ(lost->Next().lease().slot(), 0);
  Actor other(*server_);
  ASSERT_EQ(other.Next().lease().slot(), 1);
  Actor spare(*server_);
  for (const int round : {0, 1}) {
    Post(round);
    EXPECT_EQ(lost->Next().request().weights(), absl::StrCat("round ", round));
  }
  service_.Retire(kAttempt, 0);
  lost.reset();
  EXPECT_TRUE(spare.Next().has_lease());
  const proto::BlockRequest repeated = spare.Next().request();
  EXPECT_EQ(repeated.weights(), "round 1");
  EXPECT_THAT(repeated.blocks(), ElementsAre(4, 6));
}

TEST_F(Parameters, AnActorThatComesAfterTheEndIsToldHowTheRunEnded) {
  service_.Close(EndingOf(BadInput("no prices")));
  EXPECT_THAT(StatusOf(Actor(*server_).Next().ending()), IsBadInput("no prices"));
}

}  // namespace
}  // namespace apex
