#include "rl/plan/workload_stream.h"

#include <deque>

#include "tests/support/fixtures.h"

namespace apex {
namespace {

TEST(WorkloadStream, ArrivesWholeOrSaysThatItBrokeOff) {
  proto::Workload sent;
  sent.add_plans()->set_first_walk(7);
  for (const size_t size : {5, 0, 2'500'000, 1 << 20}) {
    std::string& array = *sent.add_arrays();
    while (array.size() < size) array += static_cast<char>(array.size() % 101);
  }
  for (const bool broken : {false, true}) {
    std::deque<std::string_view> pieces;
    ASSERT_TRUE(SendPieces(sent, [&](std::string_view piece) {
      pieces.push_back(piece);
      return true;
    }));
    if (broken) pieces.back() = "";
    size_t next = 0;
    const auto received = ReceivePieces(OutlineOf(sent), [&] { return pieces.at(next++); });
    if (broken) {
      EXPECT_TRUE(absl::IsUnavailable(received.status()));
      continue;
    }
    ASSERT_TRUE(received.ok());
    EXPECT_EQ((*received)->plans(0).first_walk(), 7);
    EXPECT_TRUE(std::ranges::equal((*received)->arrays(), sent.arrays()));
  }
}

}  // namespace
}  // namespace apex
