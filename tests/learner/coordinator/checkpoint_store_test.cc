#include "learner/coordinator/checkpoint_store.h"

#include "tests/support/fixtures.h"

namespace apex {
namespace {

using ::testing::EndsWith;

absl::Status Save(CheckpointStore& store, const std::string& body) {
  store.Put("state", body);
  return store.Flush();
}

TEST(CheckpointStore, KeepsTheVersionBefore) {
  const Scratch scratch;
  CheckpointStore store(scratch / "checkpoints");
  for (const char* body : {"first", "second", "third"}) ASSERT_OK(Save(store, body));
  EXPECT_EQ(Must(store.Get("state")), "third");
  fs::remove(scratch / "checkpoints/state");
  EXPECT_EQ(Must(store.Get("state")), "second");
}

TEST(CheckpointStore, BothVersionsStayUntilTheNextIsOnDisk) {
  const Scratch scratch;
  CheckpointStore store(scratch / "checkpoints");
  for (const char* body : {"first", "second"}) ASSERT_OK(Save(store, body));
  fs::create_directory(scratch / "checkpoints/state.partial");
  ASSERT_FALSE(Save(store, "third").ok());
  EXPECT_THAT(Contents(scratch / "checkpoints/state"), EndsWith("second"));
  EXPECT_THAT(Contents(scratch / "checkpoints/state.before"), EndsWith("first"));
}

TEST(CheckpointStore, WhatIsRemovedWhileItWaitsNeverAppears) {
  const Scratch scratch;
  {
    CheckpointStore store(scratch / "checkpoints");
    for (int group = 0; group < 200; ++group) store.Put(absl::StrCat("group-", group), "body");
    store.Put("state", "kept");
    store.RemoveAll("group-");
    EXPECT_OK(store.status());
  }
  EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(scratch / "checkpoints"), {}),
              testing::ElementsAre(scratch / "checkpoints/state"));
}

}  // namespace
}  // namespace apex
