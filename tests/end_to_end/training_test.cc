#include <sched.h>

#include <cmath>
#include <set>

#include "tests/support/process.h"

namespace apex {
namespace {

class Training : public testing::Test {
 protected:
  fs::path Prices(const SynthMarket& market, const std::string& name = "prices.csv") {
    return scratch_.Write(name, ToCsv(market));
  }
  Scratch scratch_;
};

double ReferenceLogReturn(const SynthMarket& market, int first) {
  double sum = 0;
  int held = 0;
  for (int row = first; row + 1 < market.bars.size(); ++row) {
    sum += market.best[row] * std::log(market.bars.close[row + 1] / market.bars.close[row]) -
           2e-4 * std::abs(market.best[row] - held);
    held = market.best[row];
  }
  return sum;
}

TEST_F(Training, DefaultsLearnTheLinearTaskWithFourDifferentActors) {
  const SynthMarket market = Synthesize({.seed = 11});
  const auto summary = Train(Prices(market), scratch_ / "run", {"split.test_share=0.5"});
  EXPECT_GE(std::log1p(summary["test"]["strategy"]["total_return"].get<double>()) /
                ReferenceLogReturn(market, 5000),
            0.85);
  EXPECT_EQ(summary["verdict"], "edge");
  EXPECT_EQ(summary["training"]["learned_samples"], 12 * 4000 * 128);

  const std::array epsilons = {0.4, 0.0471556, 0.00555913, 0.00065536};
  ASSERT_EQ(summary["actors"].size(), 4);
  for (size_t slot = 0; slot < 4; ++slot) {
    const auto& actor = summary["actors"][slot];
    const double expected = epsilons[slot] * actor["transitions"].get<double>();
    EXPECT_NEAR(actor["epsilon"].get<double>() / epsilons[slot], 1, 1e-6);
    EXPECT_NEAR(actor["random_actions"].get<double>(), expected, 4 * std::sqrt(expected));
    EXPECT_GT(expected, 40);
  }
}

TEST_F(Training, AnEarlierReleasesSettingsFileStillMeansThePlainMethod) {
  const fs::path settings = SourcePath("tests/released/interrupted/settings.toml");
  const fs::path prices = Prices(Synthesize({.bars = 600}));
  ASSERT_EQ(
      Apex({"train", prices, "--out", scratch_ / "run", "--config", settings}, {"train.updates=50"})
          .status,
      0);
  EXPECT_EQ(Summary(scratch_ / "run")["training"]["method"], "plain");
}

TEST_F(Training, RecipesThatCannotSeeAnOldReturnLoseTheVote) {
  const SynthMarket market = Synthesize({.pattern = Pattern::kLag, .bars = 6000});
  const auto summary = Train(Prices(market), scratch_ / "run", {"train.updates=1000"});
  ASSERT_EQ(summary["recipes"].size(), 12);
  int seats = 0;
  for (const auto& recipe : summary["recipes"]) {
    if (recipe["memory"].is_null()) seats += recipe["seats"].get<int>();
  }
  EXPECT_EQ(seats, 12);
}

TEST_F(Training, WithNothingToLearnTheEnsembleHardlyTrades) {
  const SynthMarket market = Synthesize({.pattern = Pattern::kNone, .bars = 5000});
  const auto summary = Train(Prices(market), scratch_ / "run", {});
  EXPECT_LT(summary["test"]["strategy"]["trades"], 50);  // Tossing a coin would make 250.
}

TEST_F(Training, ALoneActorExploresAtFourTenths) {
  const auto actor =
      Train(Prices(Synthesize({.bars = 600})), scratch_ / "run", Quick())["actors"].at(0);
  EXPECT_NEAR(actor["random_actions"].get<double>() / actor["transitions"].get<double>(), 0.4,
              0.02);
}

TEST_F(Training, IntradayAgentsLearnBothSidesInEveryWalk) {
  const SynthMarket market = Synthesize({.bars = 6000, .seed = 12});
  const auto summary = Train(Prices(market), scratch_ / "run",
                             {"market.style=intraday", "walk.mode=expanding",
                              "walk.train_days=3000", "walk.validation_days=600",
                              "walk.test_days=1200", "ensemble.seeds=3", "train.updates=3000"});
  EXPECT_EQ(summary["verdict"], "edge");
  EXPECT_EQ(summary["training"]["agents"], 2 * 2 * 3);
  ASSERT_EQ(summary["ensembles"].size(), 4 * 6);
  for (const auto& ensemble : summary["ensembles"])
    EXPECT_GT(ensemble["profit"], 0) << ensemble["kind"];
  const Strings days = ReadColumns(scratch_ / "run/equity.csv")["time"];
  for (int i = 0; i < std::ssize(days); ++i)
    ASSERT_EQ(days[i], market.bars.Label(6000 - static_cast<int>(days.size()) + i));
}

TEST_F(Training, TheSameSeedGivesTheSameBytesOnOneCoreOrTwo) {
  const fs::path prices = Prices(Synthesize({.bars = 800}));
  const Strings settings =
      Quick({"train.actors=3", "ensemble.seeds=5", "train.group_size=2", "network.hidden=[64,64]"});
  Train(prices, scratch_ / "a", settings);
  Strings confined = ApexCommand({"train", prices, "--out", scratch_ / "b"}, settings);
  confined.insert(confined.begin(), {"taskset", "-c", absl::StrCat(sched_getcpu())});
  ASSERT_EQ(Process(confined).Wait().status, 0);
  EXPECT_TRUE(Contents(scratch_ / "a/model.apex") == Contents(scratch_ / "b/model.apex"));
  ASSERT_EQ(Apex({"train", prices, "--out", scratch_ / "c", "--seed", "2"}, settings).status, 0);
  EXPECT_FALSE(Contents(scratch_ / "a/model.apex") == Contents(scratch_ / "c/model.apex"));
}

// Otherwise a file that grows by a walk would regroup earlier walks' agents, and change their
// decisions.
TEST_F(Training, AnAgentDoesNotDependOnItsGroup) {
  const fs::path prices = Prices(Synthesize({.bars = 600}));
  for (const std::string variant :
       {"network.twin=true", "train.target_period=3", "market.style=intraday"}) {
    std::set<std::string> models;
    for (const std::string size : {"1", "2", "5"}) {
      const fs::path run = scratch_ / (variant + size);
      Train(prices, run,
            Quick({variant, "train.group_size=" + size, "network.hidden=[35,9]",
                   "train.batch_size=21", "train.target_tau=0.3"}));
      models.insert(Contents(run / "model.apex"));
    }
    EXPECT_EQ(models.size(), 1) << variant;
  }
}

TEST_F(Training, ALargeGroupOnSeveralThreadsGivesTheSameModel) {
  const fs::path prices = Prices(Synthesize({.bars = 600}));
  for (const std::string size : {"3", "18"}) {
    Train(prices, scratch_ / size, Quick({"ensemble.seeds=18", "train.group_size=" + size}));
  }
  EXPECT_EQ(Contents(scratch_ / "3" / "model.apex"), Contents(scratch_ / "18" / "model.apex"));
}

TEST_F(Training, LaterBarsChangeNeitherTheModelNorEarlierDecisions) {
  const SynthMarket market = Synthesize({.bars = 1500, .overnight = 0.3});
  SynthMarket changed = Synthesize({.bars = 1400, .seed = 9, .volatility = 0.05});
  for (auto column : {&Bars::open, &Bars::high, &Bars::low, &Bars::close}) {
    std::copy_n((market.bars.*column).begin(), 1301, (changed.bars.*column).begin());
  }
  int runs = 0;
  for (Strings variant : {Strings{"market.fill=close", "features.open_profit=true"},
                          {"market.style=intraday", "features.weeks=3"},
                          {"train.refit=true"},
                          {"walk.mode=rolling", "walk.train_days=600", "walk.test_days=250"}}) {
    variant.emplace_back("data.jumps=keep");
    variant.push_back("split.test=" + market.bars.Label(1000) + ":");
    const fs::path a = scratch_ / absl::StrCat("a", ++runs);
    const fs::path b = scratch_ / absl::StrCat("b", runs);
    Train(Prices(market), a, Quick(variant));
    Train(Prices(changed, "changed.csv"), b, Quick(variant));
    EXPECT_TRUE(Contents(a / "model.apex") == Contents(b / "model.apex")) << variant[0];
    Strings before = ReadColumns(a / "equity.csv")["target"];
    Strings after = ReadColumns(b / "equity.csv")["target"];
    before.resize(400);
    EXPECT_NE(before, after) << variant[0];
    before.resize(301);
    after.resize(301);
    EXPECT_EQ(before, after) << variant[0];
  }
}

TEST_F(Training, ARandomWalkWithGapsHasNoEdgeAndALeakyCopyOfItIsFoundOut) {
  SynthMarket market = Synthesize({.pattern = Pattern::kNone, .bars = 4000, .overnight = 0.5});
  const Strings settings = Quick({"train.updates=1500", "market.fill=next_open"});
  EXPECT_NE(Train(Prices(market), scratch_ / "honest", settings)["verdict"], "edge");
  // Each order now fills at the open of the bar whose close the agent has seen.
  market.bars.open.insert(market.bars.open.begin(), 100);
  const auto leaky = Train(Prices(market, "leaky.csv"), scratch_ / "leaky", settings);
  EXPECT_GT(leaky["evidence"]["timing_gain_low"], 0);
  EXPECT_EQ(leaky["verdict"], "inconclusive");
}

TEST_F(Training, ASkewedMarketWithNoMeanGivesNoReasonToBeLong) {
  // The same shocks, rising slowly or falling slowly. A loss that sought the median would be long
  // throughout the first and never in the second.
  std::array<double, 2> exposure{};
  const Bars shocks =
      Synthesize({.pattern = Pattern::kNone, .noise = Noise::kSkewed, .bars = 6000}).bars;
  const double drift = std::log(shocks.close[4000] / shocks.close[0]) / 4000;
  for (const int mirrored : {0, 1}) {
    SynthMarket market{shocks, std::vector<int>(6000)};
    for (int row = 0; row < 6000; ++row) {
      const double level = shocks.close[row] * std::exp(-drift * row);
      market.bars.close[row] = mirrored == 1 ? 1e4 / level : level;
      market.bars.open[row] = 0;
    }
    const auto summary = Train(Prices(market), scratch_ / absl::StrCat("run", mirrored),
                               {"market.fill=close", "split.test_share=0.1667", "train.epochs=1",
                                "ensemble.threshold=0.5"});
    exposure[mirrored] = summary["test"]["strategy"]["exposure"];
  }
  EXPECT_LT(exposure[0] - exposure[1], 0.35);
}

TEST_F(Training, WeightsLargerThanFourMebibytesTravel) {
  Train(Prices(Synthesize({.bars = 400})), scratch_ / "run",
        Quick({"network.hidden=[1100,1100]", "ensemble.seeds=1", "train.updates=8",
               "train.round_updates=1", "train.epochs=1"}));
  EXPECT_GT(fs::file_size(scratch_ / "run/model.apex"), 4 << 20);
}

// Where oneDNN has no kernel it runs reference code, which is a hundred times slower.
TEST_F(Training, EveryProductHasAKernelOnThisProcessorAndOnAnOldOne) {
  const fs::path prices = Prices(Synthesize({.bars = 400, .overnight = 0.2}));
  for (const std::string vectors : {"ALL", "SSE41"}) {
    for (const Strings& shapes : {Strings{"network.hidden=[35,1]", "train.batch_size=1"},
                                  {"market.style=intraday", "network.twin=true"}}) {
      const Scratch out;
      Strings command = ApexCommand({"train", prices, "--out", out / "run"}, Quick(shapes));
      command.insert(command.begin(),
                     {"env", "ONEDNN_VERBOSE=profile_create", "ONEDNN_MAX_CPU_ISA=" + vectors});
      const Finished run = Process(command).Wait();
      EXPECT_EQ(run.status, 0) << run.err;
      EXPECT_THAT(run.out, HasSubstr(",matmul,"));
      EXPECT_THAT(run.out, testing::Not(HasSubstr(",matmul,ref")));
    }
  }
}

TEST_F(Training, FailsWhenEveryAgentDiverges) {
  const Finished run = Apex({"train", Prices(Synthesize({.bars = 400})), "--out", scratch_ / "run"},
                            Quick({"train.method=plain", "train.learning_rate=1e25"}));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::Not(HasSubstr("--resume")));
  EXPECT_THAT(run.err, HasSubstr("seed 2 diverged, and does not vote"));
  EXPECT_THAT(run.err, HasSubstr("every swing agent of walk 1 diverged"));
  EXPECT_FALSE(fs::exists(scratch_ / "run/model.apex"));
}

TEST_F(Training, ARefusalLeavesNothingAndARunIsNeverOverwritten) {
  const fs::path prices = Prices(Synthesize({.bars = 400}));
  for (const auto& [setting, words] : {std::pair{"train.updats=5", "train.updates"},
                                       {"split.test=2050:", "is empty"},
                                       {"features.window=320", "too few bars"},
                                       {"train.device=abacus", "train.device"},
                                       {"train.updates=10", "cannot read"}}) {
    const Finished run =
        Apex({"train", words == std::string("cannot read") ? scratch_ / "none" : prices, "--out",
              scratch_ / "run"},
             {setting});
    EXPECT_EQ(run.status, 2) << setting;
    EXPECT_THAT(run.err, HasSubstr(words));
    EXPECT_FALSE(fs::exists(scratch_ / "run"));
  }
  Train(prices, scratch_ / "run", Quick());
  const std::string summary = Contents(scratch_ / "run/summary.json");
  EXPECT_EQ(Apex({"train", prices, "--out", scratch_ / "run"}).status, 2);
  EXPECT_EQ(
      Apex({"backtest", prices, "--policy", "buy_and_hold", "--out", scratch_ / "run"}).status, 2);
  EXPECT_EQ(Contents(scratch_ / "run/summary.json"), summary);
}

TEST_F(Training, ARunsOwnSettingsRepeatItAndFlagsWinOverThem) {
  const fs::path prices = Prices(Synthesize({.bars = 400}));
  Train(prices, scratch_ / "a", Quick({"train.seed=5"}));
  for (const char* seed : {"5", "6"}) {
    ASSERT_EQ(Apex({"train", prices, "--seed", seed, "--config", scratch_ / "a/settings.toml",
                    "--out", scratch_ / seed})
                  .status,
              0);
  }
  EXPECT_TRUE(Contents(scratch_ / "5/model.apex") == Contents(scratch_ / "a/model.apex"));
  EXPECT_FALSE(Contents(scratch_ / "6/model.apex") == Contents(scratch_ / "a/model.apex"));
  EXPECT_EQ(Summary(scratch_ / "5")["evidence"]["looks"], 1);
  EXPECT_EQ(Summary(scratch_ / "6")["evidence"]["looks"], 2);
  const fs::path other = Prices(Synthesize({.bars = 400, .seed = 2}), "other.csv");
  EXPECT_EQ(Train(other, scratch_ / "other", Quick())["evidence"]["looks"], 1);
}

}  // namespace
}  // namespace apex
