#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "tests/support/process.h"

namespace apex {
namespace {

// Each change is tried on top of `base`.
struct Trials {
  std::string name;
  Strings base;
  Strings changes;
};

std::vector<Trials> AllTrials() {
  return {
      {"Data",
       {},
       {"data.encoding=utf-16",
        "data.symbol=X",
        "data.columns=close=Open",
        "data.date_format=%d/%m/%Y",
        "data.decimal=comma",
        "data.duplicates=last",
        "data.adjust=false",
        "data.table=X",
        "data.symbols=X",
        "data.exclude=OLD",
        "data.rows=Name=NEW",
        "data.join=false",
        "data.jumps=keep",
        "data.accept=[]",
        "split.train=2000-01-10:",
        "split.test=2000-02-20:",
        "split.test_share=0.3",
        "split.validation_share=0.3",
        "report.risk_free_rate=0.05",
        "report.worthwhile_gain=1"}},
      {"Market",
       {"features.horizons=[]", "features.window=2", "features.volatility_window=5"},
       {"market.style=intraday", "market.fill=close", "market.cost_bps=9", "market.capital=5000",
        "market.fractional_above=0", "market.point_value=50", "features.window=3",
        "features.horizons=[7]", "features.volatility_window=9", "features.hours=2",
        "features.days=2", "features.weeks=1", "features.open_profit=true", "network.hidden=[9]",
        "network.twin=true"}},
      {"Positions",
       {"market.positions=[-1,-0.5,0,0.5,1]", "sizing.volatility=0.5", "market.spread_column=Hint"},
       {"market.positions=[-1,1]", "market.borrow_rate=0.5", "market.cash_rate=0.1",
        "market.spread_column=", "market.spread_unit=0.5", "market.funding_column=Funding",
        "sizing.volatility=0.3", "sizing.window=9", "sizing.max_leverage=0.1", "sizing.rebalance=3",
        "train.risk_aversion=3"}},
      {"Search",
       {"search.over=features.window=[1,2,3,4]"},
       {"search.over=features.window=[5,6]", "search.tries=2", "search.finalists=1"}},
      {"Features",
       {"features.columns=Hint"},
       {"features.volatility=[9]", "features.range=2", "features.volume=2",
        "features.calendar=hour", "features.indicators=RSI(5),MACD(3,6,2)",
        "features.columns=Hint,Volume", "features.leak_limit=0.05"}},
      {"Training",
       {"train.target_period=20", "train.group_size=2"},
       {"train.method=plain",       "train.seed=2",          "train.actors=2",
        "train.updates=150",        "train.epochs=3",        "train.validation_bars=9",
        "train.refit=true",         "train.batch_size=32",   "train.samples_per_insert=3",
        "train.discount=0.9",       "train.n_step=1",        "train.learning_rate=0.03",
        "train.final_rate_share=1", "train.weight_decay=1",  "train.l1=0.5",
        "train.final_l1_share=3",   "train.huber_delta=0.1", "train.max_gradient_norm=0.01",
        "train.target_period=7",    "train.target_tau=0.1",  "train.group_size=1",
        "train.round_updates=5",    "train.lag=1",           "train.device=cuda:99"}},
      {"Experience",
       {},
       {"actor.lanes=9", "actor.steps=5", "replay.sampling=uniform", "replay.capacity=2048",
        "replay.warm_up=0", "replay.alpha=1", "replay.beta=0", "replay.final_beta=0",
        "replay.priority_floor=1", "ensemble.seeds=1", "ensemble.snapshots=all",
        "ensemble.threshold=0.99"}},
      {"Actors", {"train.actors=2"}, {"actor.epsilon=0.9", "actor.exponent=1"}},
      {"Intraday",
       {"market.style=intraday", "market.point_value=50", "features.window=2",
        "features.volatility_window=5", "features.horizons=[]", "ensemble.kind=full"},
       {"data.day_start=06:00", "data.stamps=end", "market.fee=3", "market.slippage=0.1",
        "market.stop_loss=0.01", "ensemble.kind=only_short", "ensemble.full=three_actions"}},
      {"Walks",
       {"walk.mode=rolling", "walk.train_days=30", "walk.validation_days=10", "walk.test_days=20"},
       {"walk.mode=expanding", "walk.train_days=35", "walk.validation_days=12",
        "walk.test_days=25"}},
  };
}

// Hourly bars with a dividend, a renaming, a bad quote, and a weak hint at the next return. The
// last rows repeat an earlier time, and cannot be read.
std::string Prices() {
  const Bars bars = Synthesize({.bars = 2000, .overnight = 0.2, .interval = kHour}).bars;
  const auto hint = [&](int row) {
    return row + 1 < bars.size() && row % 4 == 0 ? bars.close[row + 1] > bars.close[row]
                                                 : bars.volume[row] > 1500;
  };
  std::string csv = "Date,Open,High,Low,Close,Adj Close,Volume,Hint,Funding,Name\n";
  for (int row = 0; row < bars.size(); ++row) {
    absl::StrAppend(&csv, bars.Label(row), ",", bars.open[row], ",", bars.high[row], ",",
                    bars.low[row], ",", bars.close[row], ",",
                    bars.close[row] * (row < 900 ? 0.9 : 1), ",", bars.volume[row], ",", hint(row),
                    row < 300 ? ",0,OLD\n" : ",0.001,NEW\n");
    if (row == 960) csv += "2000-02-10T00:30:00,1,1,1,1,1,1,0,0,NEW\n";
  }
  return csv +
         "2000-01-20T00:00:00,90,90,90,90,81,1,0,0,NEW\n2000-02-11T00:30:00,x,x,x,x,x,1,0,0,NEW\n";
}

// What a run did, without its echoes of the settings.
nlohmann::json Outcome(Strings base, const std::string& change) {
  const Scratch scratch;
  const fs::path prices = scratch.Write("p.csv", Prices());
  base.push_back(change);
  const Finished run = Apex({"train", prices, "--out", scratch / "run"}, Quick(base));
  if (run.status != 0) return run.status;
  nlohmann::json summary = Summary(scratch / "run");
  summary["training"].erase("seconds");
  return {summary["epochs"], summary["test"], summary["evidence"], summary["training"],
          absl::StrContains(Contents(scratch / "run/logs/replay.log"), "group 1 ")};
}

class EverySetting : public testing::TestWithParam<size_t> {};

TEST_P(EverySetting, ChangesAnOutcome) {
  Trials trials = AllTrials()[GetParam()];
  trials.base.insert(trials.base.begin(), {"data.duplicates=first", "data.jumps=drop",
                                           "data.accept=bad_rows", "ensemble.seeds=2"});
  const nlohmann::json plain = Outcome(trials.base, "train.seed=1");
  ASSERT_TRUE(plain.is_array());
  ASSERT_EQ(Outcome(trials.base, "train.seed=1"), plain);
  const std::set<std::string> refused = {"data.encoding=utf-16",
                                         "data.symbol=X",
                                         "data.date_format=%d/%m/%Y",
                                         "train.device=cuda:99",
                                         "features.leak_limit=0.05",
                                         "data.table=X",
                                         "data.symbols=X",
                                         "data.accept=[]"};
  for (const std::string& change : trials.changes) {
    const nlohmann::json outcome = Outcome(trials.base, change);
    EXPECT_TRUE(outcome != plain) << change;
    EXPECT_EQ(outcome.is_number(), refused.contains(change)) << change;
  }
}

INSTANTIATE_TEST_SUITE_P(, EverySetting, testing::Range<size_t>(0, AllTrials().size()),
                         [](const auto& test) { return AllTrials()[test.param].name; });

// A setting with a flipped sign would change an outcome too.
TEST(Settings, MoveTheirFiguresTheRightWay) {
  struct Effect {
    Strings base;
    std::string change;
    std::string figure;
    int direction;
  };
  const Strings future = {"market.point_value=50"};
  const Strings days = {"market.style=intraday", "features.horizons=[]", "features.window=2",
                        "features.volatility_window=5"};
  const Strings pair = {"train.actors=2"};
  const Strings learning = {"train.method=plain", "train.updates=1000"};
  const std::string td_error = "/epochs/1/td_error/mean";
  for (const auto& [base, change, figure, direction] :
       std::vector<Effect>{{{}, "market.cost_bps=9", "/test/buy_and_hold/profit", -1},
                           {{}, "market.capital=2e6", "/test/buy_and_hold/final_equity", 1},
                           {future, "market.fee=3", "/test/buy_and_hold/profit", -1},
                           {future, "market.slippage=0.1", "/test/buy_and_hold/profit", -1},
                           {days, "market.stop_loss=0.01", "/test/long_every_day/volatility", -1},
                           {{}, "report.risk_free_rate=0.05", "/test/buy_and_hold/sharpe", -1},
                           {{}, "report.worthwhile_gain=1", "/evidence/worthwhile_gain", 1},
                           {{}, "split.test_share=0.3", "/test/bars", 1},
                           {{}, "split.validation_share=0.3", "/walks/0/validation/bars", 1},
                           {{}, "actor.epsilon=0.9", "/actors/0/random_actions", 1},
                           {pair, "actor.exponent=1", "/actors/1/random_actions", 1},
                           {{}, "train.samples_per_insert=1", "/training/transitions", 1},
                           {{}, "replay.warm_up=0", "/training/transitions", -1},
                           {{"train.method=plain"}, "market.cost_bps=50", "/training/discount", 1},
                           {learning, "train.l1=1", td_error, 1},
                           {learning, "train.weight_decay=100", td_error, 1},
                           {learning, "train.learning_rate=0", td_error, 1},
                           {learning, "train.discount=0", td_error, -1}}) {
    const Scratch scratch;
    const fs::path prices = scratch.Write(
        "p.csv", ToCsv(Synthesize({.bars = 2000, .overnight = 0.2, .interval = kHour})));
    const nlohmann::json::json_pointer pointer(figure);
    Strings changed = base;
    changed.push_back(change);
    const double before = Train(prices, scratch / "a", Quick(base)).at(pointer);
    const double after = Train(prices, scratch / "b", Quick(changed)).at(pointer);
    EXPECT_GT(direction * (after - before), 0) << change;
  }
}

TEST(EverySettingList, IsComplete) {
  std::set<std::string> declared;
  for (const std::string_view line : absl::StrSplit(PlainToml({}), '\n', absl::SkipEmpty())) {
    declared.emplace(line.substr(0, line.find(' ')));
  }
  // It is about a file of positions, and tests/python/test_positions.py tries it.
  std::set<std::string> tried = {"data.missing_positions"};
  for (const Trials& trials : AllTrials()) {
    for (const std::string& change : trials.changes)
      tried.insert(change.substr(0, change.find('=')));
  }
  EXPECT_EQ(tried, declared);
}

}  // namespace
}  // namespace apex
