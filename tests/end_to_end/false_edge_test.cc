// Damaged files in which an agent could find an edge that the market does not have.
#include <numeric>

#include "tests/support/process.h"

namespace apex {
namespace {

class FalseEdge : public testing::Test {
 protected:
  fs::path HeikinAshiFile() {
    SynthMarket market = Synthesize({.pattern = Pattern::kNone, .bars = 3000, .overnight = 0.2});
    market.bars = HeikinAshi(market.bars);
    return scratch_.Write("heikin.csv", ToCsv(market));
  }
  Scratch scratch_;
};

TEST_F(FalseEdge, StaleOpensAreTradedOnlyOnRequest) {
  const fs::path prices = HeikinAshiFile();
  const Strings brief = {"train.updates=1500", "ensemble.seeds=3"};
  const auto guarded = Train(prices, scratch_ / "a/run", brief);
  EXPECT_EQ(guarded["market"]["fill"], "next_close");
  EXPECT_NE(guarded["verdict"], "edge");

  const auto forced =
      Train(prices, scratch_ / "b/run", {brief[0], brief[1], "market.fill=next_open"});
  EXPECT_GT(forced["evidence"]["timing_gain_low"], 0);
  EXPECT_EQ(forced["verdict"], "inconclusive");
  EXPECT_THAT(forced["verdict_reason"].get<std::string>(), HasSubstr("suspicious"));

  const Finished intraday =
      Apex({"train", prices, "--out", scratch_ / "c"}, {"market.style=intraday"});
  EXPECT_EQ(intraday.status, 2);
  EXPECT_THAT(intraday.err, HasSubstr("Heikin-Ashi"));
}

TEST_F(FalseEdge, VotesThatUseTheirOwnDaysCloseAreRefused) {
  const SynthMarket market = Synthesize({.pattern = Pattern::kNone, .bars = 800, .overnight = 0.3});
  const fs::path prices = scratch_.Write("p.csv", ToCsv(market));
  const auto score = [&](int shift, const Strings& settings) {
    const std::vector<double>& close = market.bars.close;
    std::string csv = "Date,above_mean\n";
    for (int row = 20; row + shift < 800; ++row) {
      const bool above = 20 * close[row] > std::reduce(&close[row - 19], &close[row] + 1);
      absl::StrAppend(&csv, market.bars.Label(row + shift), above ? ",1\n" : ",0\n");
    }
    return Apex({"backtest", prices, "--votes", scratch_.Write("v.csv", csv), "--out",
                 scratch_ / absl::StrCat("run", shift)},
                settings);
  };
  const Finished refused = score(0, {});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err,
              testing::AllOf(HasSubstr("look ahead: \"above_mean\""), HasSubstr("1 row later")));
  EXPECT_EQ(score(0, {"features.leak_limit=1"}).status, 0);
  EXPECT_EQ(score(1, {}).status, 0);
}

TEST_F(FalseEdge, AModelFromCleanPricesEarnsNoneOnStaleOpens) {
  const fs::path clean = scratch_.Write("clean.csv", ToCsv(Synthesize({.bars = 2000})));
  Train(clean, scratch_ / "a/run", {"train.updates=1500", "ensemble.seeds=3"});
  const Finished done = Apex({"backtest", HeikinAshiFile(), "--model",
                              scratch_ / "a/run/model.apex", "--out", scratch_ / "b/run"});
  ASSERT_EQ(done.status, 0) << done.err;
  const auto summary = Summary(scratch_ / "b/run");
  EXPECT_EQ(summary["verdict"], "inconclusive");
  EXPECT_THAT(summary["verdict_reason"].get<std::string>(), HasSubstr("Heikin-Ashi"));
}

}  // namespace
}  // namespace apex
