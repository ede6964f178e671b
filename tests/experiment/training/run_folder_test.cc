#include "experiment/training/run_folder.h"

#include "common/storage/run_layout.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

class BegunRun : public testing::Test {
 protected:
  void SetUp() override {
    RunFolder folder = Must(RunFolder::Open(run_, false, 0));
    ASSERT_OK(folder.Begin({scratch_ / "prices.csv"}, FingerprintsOf({bars_}), settings_, 6));
    id_ = folder.id();
  }

  RunFolder Resume() const { return Must(RunFolder::Open(run_, true, 0)); }

  Scratch scratch_;
  fs::path run_ = scratch_ / "run";
  Bars bars_ = WeekdayBars({100, 101, 102});
  Settings settings_ = With({"train.seed=9"});
  uint64_t id_ = 0;
};

TEST_F(BegunRun, ResumesWithItsIdentityPricesAndSettings) {
  const RunFolder folder = Resume();
  EXPECT_TRUE(folder.resumed());
  EXPECT_FALSE(folder.finished());
  EXPECT_EQ(folder.id(), id_);
  EXPECT_EQ(folder.RecordedPrices(), Paths{scratch_ / "prices.csv"});
  EXPECT_TRUE(Must(SettingsToResume(run_)) == settings_);
  EXPECT_OK(folder.CheckSettings(settings_));
  EXPECT_OK(folder.CheckPrices(FingerprintsOf({bars_})));
}

TEST_F(BegunRun, NamesWhatHasChanged) {
  const RunFolder folder = Resume();
  EXPECT_THAT(folder.CheckSettings(With({})), IsBadInput("train.seed = 9"));
  EXPECT_THAT(folder.CheckPrices(FingerprintsOf({FirstBars(bars_, 2)})), IsBadInput("had 3 bars"));
  bars_.close[1] += 0.01;
  EXPECT_THAT(folder.CheckPrices(FingerprintsOf({bars_})), IsBadInput("other values"));
}

TEST_F(BegunRun, IsNeitherOverwrittenNorOpenedTwice) {
  EXPECT_THAT(RunFolder::Open(run_, false, 0), IsBadInput("--resume"));
  const RunFolder holder = Resume();
  EXPECT_TRUE(absl::IsAlreadyExists(RunFolder::Open(run_, true, 0).status()));
}

TEST_F(BegunRun, FinishingDropsTheGroupsFilesAndKeepsTheRecord) {
  RunFolder folder = Resume();
  folder.store()->Put("group-0.done", "result");
  ASSERT_OK(folder.store()->Flush());
  folder.Finish();
  EXPECT_EQ(Must(folder.store()->Get("group-0.done")), std::nullopt);
  EXPECT_TRUE(Must(folder.store()->Get(kRunRecord)));
}

TEST(RunFolder, ResumingWhereNoRunHasBegunStartsOneAndWritesNothingYet) {
  const Scratch scratch;
  EXPECT_FALSE(Must(RunFolder::Open(scratch / "run", true, 0)).resumed());
  EXPECT_FALSE(fs::exists(scratch / "run"));
  EXPECT_THAT(SettingsToResume(scratch / "run"), IsBadInput("holds no run"));
}

}  // namespace
}  // namespace apex
