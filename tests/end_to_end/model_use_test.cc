#include <set>

#include "tests/support/process.h"

namespace apex {
namespace {

struct Case {
  std::string name;
  Strings settings;
  Time interval;
  int bars_per_row;
};

std::vector<Case> Cases() {
  return {{"Swing", {"features.open_profit=true", "ensemble.threshold=0.7"}, kDay, 1},
          {"SwingAtTheClose",
           {"market.fill=close", "network.twin=true", "ensemble.seeds=5", "train.updates=1500",
            "ensemble.threshold=0.7"},
           kDay,
           1},
          {"IntradayFromHours",
           {"market.style=intraday", "features.weeks=2", "ensemble.snapshots=all"},
           3 * kHour,
           8}};
}

class UsingAModel : public testing::TestWithParam<size_t> {
 protected:
  static constexpr int kRows = 1000;

  void SetUp() override {
    Strings settings = case_.settings;
    settings.insert(settings.end(), {"train.refit=true", "train.l1=0"});
    Train(Prices(kRows), scratch_ / "run", Quick(settings));
  }

  fs::path Prices(int rows) const {
    return scratch_.Write(
        "p.csv", ToCsv({FirstBars(market_.bars, rows * case_.bars_per_row), market_.best}));
  }

  Finished Signal(const fs::path& prices, Strings more = {}) const {
    more.insert(more.begin(), {"signal", prices, "--model", scratch_ / "run/model.apex", "--json"});
    return Apex(more);
  }

  Scratch scratch_;
  Case case_ = Cases()[GetParam()];
  SynthMarket market_ = Synthesize(
      {.bars = kRows * case_.bars_per_row, .overnight = 0.2, .interval = case_.interval});
};

TEST_P(UsingAModel, SignalsOnAGrowingFileAreTheBacktestsDecisions) {
  auto equity = ReadColumns(scratch_ / "run/equity.csv");
  const auto count = static_cast<int>(equity["time"].size());
  std::set<int> seen;
  for (int i = 0; i < count; i += i < 3 || i > count - 14 ? 1 : 13) {
    const auto signal = nlohmann::json::parse(Signal(Prices(kRows - count + i + 1)).out);
    EXPECT_EQ(signal["time"], equity["time"][i]);
    EXPECT_EQ(signal["position"].dump(), equity["target"][i]) << i;
    seen.insert(signal["position"].get<int>());
  }
  EXPECT_GT(seen.size(), 1);
}

TEST_P(UsingAModel, ABacktestRepeatsTheRunAndKnowsWhatTheModelHasSeen) {
  const auto backtest = [&](const char* model, const char* out, const char* dates) {
    const Finished run = Apex({"backtest", Prices(kRows), "--model", scratch_ / "run" / model,
                               "--out", scratch_ / out, "--test", dates});
    EXPECT_EQ(run.status, 0) << run.err;
    return Summary(scratch_ / out);
  };
  EXPECT_EQ(backtest("model.apex", "again", "")["test"]["overlaps_training"], false);
  for (const std::string file : {"equity.csv", "trades.csv", "votes.csv"}) {
    EXPECT_TRUE(Contents(scratch_ / "again" / file) == Contents(scratch_ / "run" / file)) << file;
  }
  for (const auto& seen :
       {backtest("model.apex", "all", "2000:"), backtest("refit.apex", "refit", "")}) {
    EXPECT_EQ(seen["verdict"], "inconclusive");
    EXPECT_THAT(seen["verdict_reason"].get<std::string>(), HasSubstr("overlaps"));
  }
}

TEST_P(UsingAModel, RefittingLeavesTheTestedModelAsItWas) {
  Strings settings = case_.settings;
  settings.emplace_back("train.l1=0");
  Train(Prices(kRows), scratch_ / "plain", Quick(settings));
  EXPECT_TRUE(Contents(scratch_ / "plain/model.apex") == Contents(scratch_ / "run/model.apex"));
  const auto signal = nlohmann::json::parse(
      Apex({"signal", Prices(kRows), "--model", scratch_ / "run/refit.apex", "--json"}).out);
  EXPECT_EQ(signal["trained_until"], signal["time"]);
}

TEST_P(UsingAModel, WhatDoesNotFitIsRefused) {
  const auto refuses = [](const Finished& finished, const char* words) {
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(words));
  };
  refuses(Signal(Prices(30)), "too short a history");
  refuses(Signal(scratch_.Write("weekly.csv", ToCsv(Synthesize({.bars = 500, .interval = kWeek})))),
          "7 days apart");
  refuses(Signal(Prices(kRows), {"--set", "features.window=3"}), "features.window");
  refuses(Apex({"signal", Prices(kRows), "--model", Prices(kRows)}),
          "p.csv: this is not an Apex Trader model");
}

INSTANTIATE_TEST_SUITE_P(, UsingAModel, testing::Range<size_t>(0, Cases().size()),
                         [](const auto& test) { return Cases()[test.param].name; });

TEST(WalkForward, SignalsKnowThePositionCarriedIntoTheLastWalk) {
  const Scratch scratch;
  const SynthMarket market = Synthesize({.bars = 900, .drift = 0.004});
  Train(scratch.Write("p.csv", ToCsv(market)), scratch / "run",
        Quick({"walk.mode=rolling", "walk.train_days=400", "walk.validation_days=100",
               "walk.test_days=300", "ensemble.threshold=1"}));
  auto equity = ReadColumns(scratch / "run/equity.csv");
  ASSERT_EQ(equity["time"].size(), 320);
  ASSERT_EQ(equity["position"][300], "1");
  const fs::path prices = scratch.Write("p.csv", ToCsv({FirstBars(market.bars, 881), market.best}));
  const auto signal = nlohmann::json::parse(
      Apex({"signal", prices, "--model", scratch / "run/model.apex", "--json"}).out);
  EXPECT_EQ(signal["held"], 1);
  EXPECT_EQ(signal["position"].dump(), equity["target"][300]);
}

TEST(StatedHolding, IsWhatTheVotersAreShown) {
  const Scratch scratch;
  const SynthMarket market = Synthesize({.bars = 500});
  const fs::path prices = scratch.Write("p.csv", ToCsv(market));
  Train(prices, scratch / "run", Quick({"features.open_profit=true"}));
  const Strings command = {"signal", prices,       "--model", scratch / "run/model.apex",
                           "--json", "--position", "1"};
  EXPECT_THAT(Apex(command).err, HasSubstr("--entry-price"));
  Strings priced = command;
  priced.insert(priced.end(), {"--entry-price", absl::StrCat(market.bars.close.back() / 1.25)});
  const auto signal = nlohmann::json::parse(Apex(priced).out);
  EXPECT_EQ(signal["action"], signal["position"] == 1 ? "HOLD" : "SELL");
  EXPECT_NEAR(signal["observation"].back().get<double>(), 0.25, 1e-4);
}

TEST(IntradayVotes, ScoreAgainAsTheRunScoredThem) {
  const Scratch scratch;
  const fs::path prices = scratch.Write("p.csv", ToCsv(Synthesize({.bars = 900})));
  const Strings rule = {"market.style=intraday", "ensemble.kind=full", "ensemble.threshold=0.6"};
  const auto summary = Train(prices, scratch / "run", Quick(rule));
  ASSERT_EQ(
      Apex({"backtest", prices, "--votes", scratch / "run/votes.csv", "--out", scratch / "again"},
           rule)
          .status,
      0);
  EXPECT_GT(summary["test"]["strategy"]["trades"], 0);
  EXPECT_EQ(Summary(scratch / "again")["test"]["strategy"], summary["test"]["strategy"]);
}

}  // namespace
}  // namespace apex
