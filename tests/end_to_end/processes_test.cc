#include <csignal>
#include <fstream>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "tests/support/process.h"

namespace apex {
namespace {

class Processes : public testing::Test {
 protected:
  static Strings Settings(int updates) {
    return Quick({"train.actors=2", absl::StrCat("train.updates=", updates)});
  }

  // Returns once it is training.
  std::unique_ptr<Process> Start(int updates) {
    auto run = std::make_unique<Process>(
        ApexCommand({"train", prices_, "--out", scratch_ / "run"}, Settings(updates)));
    EXPECT_TRUE(Eventually([&] {
      const fs::path log = scratch_ / "run/logs/learner.log";
      return fs::exists(log) && absl::StrContains(Contents(log), "leased slot 1");
    }));
    for (const char* role : {"apex-learner", "apex-replay", "apex-actor"}) {
      for (const pid_t pid : run->Children(role)) roles_.push_back(pid);
    }
    EXPECT_EQ(roles_.size(), 4);
    return run;
  }

  void ExpectUndisturbedBytes(int updates) {
    Train(prices_, scratch_ / "calm", Settings(updates));
    EXPECT_TRUE(Contents(scratch_ / "run/model.apex") == Contents(scratch_ / "calm/model.apex"));
  }

  bool AnyRoleLives() const { return std::ranges::any_of(roles_, IsAlive); }

  Scratch scratch_;
  fs::path prices_ = scratch_.Write("prices.csv", ToCsv(Synthesize({.bars = 600})));
  std::vector<pid_t> roles_;  // The learner, the replay server and the actors.
};

constexpr int kEndless = 100'000'000;

TEST_F(Processes, CtrlCLeavesNoneBehind) {
  const auto run = Start(kEndless);
  kill(-run->pid(), SIGINT);
  const Finished finished = run->Wait();
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("interrupted"));
  EXPECT_FALSE(AnyRoleLives());
}

TEST_F(Processes, SigtermEndsARunWhoseStreamsAreAllBlocked) {
  const auto run = Start(kEndless);
  kill(roles_[1], SIGSTOP);
  absl::SleepFor(absl::Milliseconds(200));
  kill(run->pid(), SIGTERM);
  EXPECT_EQ(run->Wait().status, 1);
  EXPECT_FALSE(AnyRoleLives());
}

TEST_F(Processes, KillingTheSupervisorLeavesNoOrphans) {
  const auto run = Start(kEndless);
  kill(run->pid(), SIGKILL);
  run->Wait();
  EXPECT_TRUE(Eventually([&] { return !AnyRoleLives(); }));
}

TEST_F(Processes, SlowingAnyRoleChangesNoByte) {
  const auto run = Start(20'000);
  for (int pause = 0; pause < 12; ++pause) {
    const pid_t role = roles_[pause % 4];
    ASSERT_EQ(kill(role, SIGSTOP), 0);
    absl::SleepFor(absl::Milliseconds(60));
    kill(role, SIGCONT);
    absl::SleepFor(absl::Milliseconds(5));
  }
  ASSERT_EQ(run->Wait().status, 0);
  ExpectUndisturbedBytes(20'000);
}

TEST_F(Processes, KilledRolesAreReplacedAndCountedAndChangeNoByte) {
  const auto run = Start(40'000);
  ASSERT_TRUE(Eventually(
      [&] { return absl::StrContains(Contents(scratch_ / "run/logs/replay.log"), "opened"); }));
  kill(roles_[2], SIGKILL);
  kill(roles_[1], SIGKILL);
  ASSERT_EQ(run->Wait().status, 0);
  EXPECT_EQ(Summary(scratch_ / "run")["training"]["restarts"], 2);
  ExpectUndisturbedBytes(40'000);
}

TEST_F(Processes, WhileTheLearnerIsStalledNoQueueGrows) {
  const auto run = Start(kEndless);
  absl::SleepFor(absl::Milliseconds(300));
  kill(roles_[0], SIGSTOP);
  const auto pages_after = [&](absl::Duration wait) {
    absl::SleepFor(wait);
    int64_t total = 0;
    for (const pid_t pid : roles_) {
      int64_t pages = 0;
      std::ifstream(absl::StrCat("/proc/", pid, "/statm")) >> pages >> pages;
      EXPECT_TRUE(IsAlive(pid));
      EXPECT_GT(pages, 1000);
      total += pages;
    }
    return total;
  };
  const int64_t settled = pages_after(absl::Seconds(1));
  EXPECT_LT(pages_after(absl::Seconds(1)), settled + 512);
  kill(run->pid(), SIGTERM);
  run->Wait();
}

TEST_F(Processes, RolesStartedByHandInAnyOrderGiveTheSameModelAndAllExit) {
  const std::string learner_address = "unix:" + (scratch_ / "l").string();
  const std::string replay_address = "unix:" + (scratch_ / "r").string();
  Strings command = ApexCommand(
      {prices_, "--out", scratch_ / "run", "--listen", learner_address, "--replay", replay_address},
      Settings(500));
  command[0] = ProgramPath("apex-learner");
  Process first({ProgramPath("apex-actor"), "--learner", learner_address});
  Process learner(command);
  Process second({ProgramPath("apex-actor"), "--learner", learner_address});
  absl::SleepFor(absl::Seconds(1));
  Process replay({ProgramPath("apex-replay"), "--listen", replay_address});
  for (Process* role : {&learner, &first, &second, &replay}) {
    const Finished finished = role->Wait();
    EXPECT_EQ(finished.status, 0) << finished.err;
  }
  ExpectUndisturbedBytes(500);
}

}  // namespace
}  // namespace apex
