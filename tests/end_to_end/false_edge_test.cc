// Damaged files in which an agent could find an edge that the market does not have.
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
  EXPECT_EQ(forced["verdict"], "edge");
  EXPECT_THAT(forced["verdict_reason"].get<std::string>(), HasSubstr("suspicious"));

  const Finished intraday =
      Apex({"train", prices, "--out", scratch_ / "c"}, {"market.style=intraday"});
  EXPECT_EQ(intraday.status, 2);
  EXPECT_THAT(intraday.err, HasSubstr("Heikin-Ashi"));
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
