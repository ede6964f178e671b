#include "tests/support/process.h"

namespace apex {
namespace {

nlohmann::json Backtest(const std::string& prices, Strings arguments, const Strings& settings) {
  const Scratch scratch;
  arguments.insert(arguments.begin(),
                   {"backtest", VendorData("prices/" + prices), "--out", scratch / "out"});
  const Finished run = Apex(arguments, settings);
  EXPECT_EQ(run.status, 0) << run.err;
  return Summary(scratch / "out")["test"];
}

Strings Futures() {
  return {"market.style=intraday", "market.point_value=50", "market.cost_bps=0",
          "ensemble.threshold=0.7"};
}

TEST(Published, BuyAndHoldOfTheApexArticle) {
  SKIP_WITHOUT_VENDOR_DATA();
  const Scratch scratch;
  const auto summary =
      Train(VendorData("prices/gspc_daily.csv"), scratch / "run",
            Quick({"split.train=2015-01-01:2017-06-30", "split.test=2017-07-01:2020-12-31",
                   "market.fill=next_close", "market.cost_bps=0"}));
  EXPECT_NEAR(summary["test"]["buy_and_hold"]["final_equity"].get<double>(), 1'543'970.84, 0.005);
}

TEST(Published, BuyAndHoldOfTheMultiDqnPaper) {
  SKIP_WITHOUT_VENDOR_DATA();
  EXPECT_EQ(Backtest("sp500_futures_daily.csv",
                     {"--policy", "buy_and_hold", "--test", "2015-06-07:2017-12-01"},
                     Futures())["strategy"]["profit"],
            27'537.5);
}

TEST(Published, TheMultiDqnAuthorsVotesGiveTheirTable) {
  SKIP_WITHOUT_VENDOR_DATA();
  auto expected = ReadColumns(VendorData("votes/expected_test.csv"));
  ASSERT_EQ(expected["walk"].size(), 7);
  for (int walk = 0; walk < 7; ++walk) {
    const auto strategy =
        Backtest("sp500_futures_daily.csv",
                 {"--votes", VendorData(absl::StrCat("votes/walk", walk, "_test.csv"))},
                 Futures())["strategy"];
    for (const auto& [ours, theirs] : {std::pair{"wins", "positivi"},
                                       {"losses", "negativi"},
                                       {"profit", "dollari"},
                                       {"exposure", "coverage"},
                                       {"win_rate", "accuracy"}}) {
      EXPECT_NEAR(strategy[ours].get<double>(), std::stod(expected[theirs][walk]), 1e-12)
          << walk << " " << ours;
    }
  }
}

TEST(Published, YearsOfZeroOpensAreTradedAtTheNextClose) {
  SKIP_WITHOUT_VENDOR_DATA();
  const Scratch scratch;
  const Finished run = Apex({"train", VendorData("prices/gspc_daily.csv"), "--out", scratch / "run",
                             "--train", "1965:1975"},
                            Quick());
  EXPECT_THAT(run.out, HasSubstr("next_close, because most opens"));
}

TEST(Published, DaysRebuiltFromDaxHoursTradeAsTheDailyFileDoes) {
  SKIP_WITHOUT_VENDOR_DATA();
  const auto every_day = [](const char* file) {
    return Backtest(file, {"--policy", "buy_and_hold", "--test", ":2018"},
                    Futures())["long_every_day"];
  };
  EXPECT_EQ(every_day("dax_futures_hourly.csv"), every_day("dax_futures_daily.csv"));
}

}  // namespace
}  // namespace apex
