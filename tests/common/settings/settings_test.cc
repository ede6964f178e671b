#include "common/settings/settings.h"

#include "common/rpc/addresses.h"
#include "rl/epsilon.h"
#include "rl/schedule.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

absl::Status Assign(const std::string& text) {
  Settings settings;
  return ApplyAssignment(text, settings);
}

TEST(Settings, TakeBareStringsNumbersAndArrays) {
  const Settings s = With({"market.style=intraday", "market.cost_bps=0.5", "network.hidden=[35]",
                           "features.horizons=5, 20", "train.updates=1e4", "data.symbol=700",
                           "data.columns=close=Last,time=1", "split.train=2015-01-01:2016-01-01",
                           "market.fill=\"close\""});
  EXPECT_EQ(s.market_style, Style::kIntraday);
  EXPECT_EQ(s.market_cost_bps, 0.5);
  EXPECT_EQ(s.network_hidden, Ints({35}));
  EXPECT_EQ(s.features_horizons, Ints({5, 20}));
  EXPECT_EQ(s.train_updates, 10'000);
  EXPECT_EQ(s.data_symbol, "700");
  EXPECT_EQ(s.data_columns, Strings({"close=Last", "time=1"}));
  EXPECT_EQ(s.split_train, "2015-01-01:2016-01-01");
  EXPECT_EQ(s.market_fill, Fill::kClose);
}

TEST(Settings, BareListsKeepWhatIsInBracketsTogether) {
  for (const char* list :
       {"RSI(14),MACD(12,26,9)", "[RSI(14), MACD(12,26,9)]", "['RSI(14)', 'MACD(12,26,9)']"}) {
    EXPECT_EQ(With({std::string("features.indicators=") + list}).features_indicators,
              Strings({"RSI(14)", "MACD(12,26,9)"}));
  }
  EXPECT_EQ(With({"features.columns=7,8"}).features_columns, Strings({"7", "8"}));
  EXPECT_THAT(Assign("features.calendar=hour,year"), IsBadInput("hour, weekday, day, month"));
}

TEST(Settings, MistypedNameGetsTheNearest) {
  EXPECT_THAT(Assign("train.updats=5"), IsBadInput("did you mean train.updates?"));
  EXPECT_THAT(Assign("train.seeds=5"), IsBadInput("did you mean ensemble.seeds?"));
  EXPECT_THAT(Assign("market.cost=5"), IsBadInput("did you mean market.cost_bps?"));
  EXPECT_THAT(Assign("cost_bps=5"), IsBadInput("did you mean market.cost_bps?"));
  Settings settings;
  EXPECT_THAT(
      ApplyToml("[market]\n\nstile = 'swing'", "a.toml", settings),
      IsBadInput("a.toml, line 3: there is no setting market.stile; did you mean market.style?"));
}

TEST(Settings, WrongValueIsRefusedWithWhatIsAllowed) {
  for (const char* value : {"0", "1.5", "many", "true", "nan", "", "1e30"}) {
    EXPECT_THAT(Assign(std::string("train.actors=") + value),
                IsBadInput("a whole number from 1 to 1024"))
        << value;
  }
  EXPECT_THAT(Assign("market.fill=open"), IsBadInput("next_open, next_close, close, or auto"));
  EXPECT_THAT(Assign("network.hidden=[64,0]"), IsBadInput("each a whole number from 1"));
}

TEST(Settings, ThoseWithNoEffectAreRefused) {
  EXPECT_THAT(CheckSettings(With({"market.stop_loss=0.05"})), IsBadInput("intraday"));
  EXPECT_THAT(CheckSettings(With({"market.fee=1"})), IsBadInput("market.point_value"));
  EXPECT_THAT(CheckSettings(With({"walk.test_days=90"})), IsBadInput("walk.mode"));
}

TEST(Settings, SurviveTheirOwnToml) {
  const Settings changed = With({"train.learning_rate=0.00012345678901234", "data.symbol=a\"b\\日",
                                 "ensemble.threshold=1", "train.seed=9007199254740993",
                                 "market.capital=102087.5", "features.horizons=[]"});
  for (const std::string& toml : {CommentedToml(changed), PlainToml(changed)}) {
    Settings read = With({"market.fill=close"});
    ASSERT_OK(ApplyToml(toml, "text", read));
    EXPECT_EQ(read, changed);
  }
}

TEST(Settings, ReferencePageIsCurrent) {
  EXPECT_EQ(Contents(SourcePath("docs/settings.toml")), CommentedToml({}))
      << "run: build/bin/apex settings > docs/settings.toml";
}

TEST(Epsilon, FollowsThePapersLadder) {
  const std::array expected = {0.4, 0.0471556, 0.00555913, 0.00065536};
  for (int slot = 0; slot < 4; ++slot)
    EXPECT_NEAR(ActorEpsilon(slot, {}) / expected[slot], 1, 1e-6);
  EXPECT_EQ(ActorEpsilon(0, With({"train.actors=1"})), 0.4);
}

TEST(Schedule, HoldsTheRatioWithinOneBlockInEveryRound) {
  for (const double ratio : {0.3, 1.0, 8.0, 777.0}) {
    const Schedule schedule(
        With({absl::StrCat("train.samples_per_insert=", ratio), "train.updates=1001"}));
    EXPECT_EQ(schedule.UpdatesBefore(schedule.rounds()), 1001);
    for (int round = 1; round <= schedule.rounds(); ++round) {
      const auto earning = static_cast<double>(schedule.BlocksBefore(round) * 256 - 2048);
      const double needed = schedule.UpdatesBefore(round) * 64 / ratio;
      EXPECT_GE(earning, needed);
      EXPECT_LT(earning, needed + 256);
    }
  }
}

TEST(ListenAddress, MustBeOutOfReachOfOtherMachines) {
  for (const char* near : {"127.0.0.1:1", "localhost:80", "[::1]:80"}) {
    EXPECT_OK(CheckPort("--listen", near, false).status());
  }
  for (const char* far : {"0.0.0.0:80", "[::]:80", ":80", "127.0.0.1.example:80"}) {
    EXPECT_THAT(CheckPort("--listen", far, false), IsBadInput("TLS")) << far;
    EXPECT_OK(CheckPort("--listen", far, true).status());
  }
  EXPECT_THAT(CheckPort("--listen", "127.0.0.1", false), IsBadInput("HOST:PORT"));
}

}  // namespace
}  // namespace apex
