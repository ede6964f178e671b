#include "evaluation/ensemble/voting.h"

#include <numeric>

#include "evaluation/backtest/out_of_sample.h"
#include "evaluation/ensemble/network_votes.h"
#include "evaluation/ensemble/rule_choice.h"
#include "evaluation/positions/votes_file.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

// Its choices last until the next call.
Ballot BallotOf(const std::vector<int8_t>& rungs) {
  static std::vector<int8_t> choices;
  choices = rungs;
  const Tally tally = Count(choices);
  return {choices, tally, tally, tally};
}

Ballot BallotOf(int longs, int shorts, int voters) {
  std::vector<int8_t> rungs(voters);
  std::fill_n(std::fill_n(rungs.begin(), longs, 1), shorts, -1);
  return BallotOf(rungs);
}

TEST(Voting, APositionGoesAsFarAsAVoteCarries) {
  const Ballot ballot = BallotOf({-2, 0, 1, 2, 2, kAbsent});
  for (int held = -2; held <= 2; ++held) {
    EXPECT_EQ(Decide({}, ballot, held), 1);
    EXPECT_EQ(Decide({Kind::kFull, 0.7}, ballot, held), std::max(held, 0));
    EXPECT_EQ(Decide({Kind::kFull, 1}, ballot, held), held);
  }
}

TEST(Voting, ASideNeedsMoreThanTheThresholdOrEveryVoter) {
  for (int percent = 50; percent < 100; ++percent) {
    const VotingRule rule{Kind::kFull, percent / 100.0};
    EXPECT_EQ(Decide(rule, BallotOf(percent, 0, 100), 0), 0);
    EXPECT_EQ(Decide(rule, BallotOf(0, percent + 1, 100), 0), -1);
  }
  EXPECT_EQ(Decide({Kind::kFull, 1}, BallotOf(99, 0, 100), 0), 0);
  EXPECT_EQ(Decide({Kind::kFull, 1}, BallotOf(100, 0, 100), 0), 1);
  EXPECT_EQ(Decide({Kind::kFull, 1}, {}, 0), 0);
}

TEST(Voting, InAConflictLongPlusShortStaysOut) {
  const Ballot ballot{{}, {0, 0, 10}, {9, 0, 10}, {0, 8, 10}};
  EXPECT_EQ(Decide({Kind::kOnlyLong, 0.7}, ballot, 0), 1);
  EXPECT_EQ(Decide({Kind::kOnlyShort, 0.7}, ballot, 0), -1);
  EXPECT_EQ(Decide({Kind::kLongShort, 0.7}, ballot, 0), 0);
  EXPECT_EQ(Decide({Kind::kLongShort, 0.8}, ballot, 0), 1);
}

TEST(Voting, ASwingPositionStaysUnlessAChangeCarries) {
  for (int longs = 0; longs <= 8; ++longs) {
    EXPECT_EQ(Decide({Kind::kFull, 0.7}, BallotOf(longs, 0, 8), 0), longs >= 6 ? 1 : 0);
    EXPECT_EQ(Decide({Kind::kFull, 0.7}, BallotOf(longs, 0, 8), 1), longs <= 2 ? 0 : 1);
  }
}

// Voters that always take the given actions.
Panel Stubborn(const Settings& settings, int inputs, Side side, const Ints& seats,
               const Ints& actions) {
  Panel panel{side, seats, {}};
  const NetworkShape shape = ShapeOf(settings, inputs, side);
  for (const int action : actions) {
    panel.weights.resize(panel.weights.size() + shape.Size());
    *(panel.weights.end() - shape.actions + action) = 1;
  }
  return panel;
}

TEST(NetworkVotes, FullVotersArePairsOrThreeActionAgents) {
  Settings settings = With({"market.style=intraday"});
  const Market market = Must(MarketOf(Synthesize({.bars = 300}).bars, settings));
  const int width = market.features.Width();
  Ensemble ensemble{FitWalkData(market, {{150, 250}}, settings).scaling,
                    6,
                    {Stubborn(settings, width, Side::kLong, {0, 1, 2, 3, 4}, {1, 1, 0, 0, 1}),
                     Stubborn(settings, width, Side::kShort, {0, 1, 2, 3, 5}, {0, 1, 1, 0, 1})}};
  NetworkVotes paired(market, settings, ensemble, {250, 300});
  const Ballot ballot = paired.Vote(260, {});
  EXPECT_THAT(ballot.choices, testing::ElementsAre(1, 0, -1, 0, kAbsent, kAbsent));
  EXPECT_EQ(std::tuple(ballot.only_long.longs, ballot.only_short.shorts, ballot.only_short.voters),
            std::tuple(3, 3, 5));

  ensemble.panels.push_back(Stubborn(settings, width, Side::kBoth, {0, 1, 2}, {2, 0, 1}));
  NetworkVotes three(market, settings, ensemble, {250, 300});
  EXPECT_THAT(three.Vote(260, {}).choices,
              testing::ElementsAre(-1, 0, 1, kAbsent, kAbsent, kAbsent));
}

TEST(NetworkVotes, ChunksGiveWhatOneRowAtATimeGives) {
  Settings settings = With({"features.open_profit=true", "network.hidden=[8]"});
  const Market market = Must(MarketOf(Synthesize({.bars = 900}).bars, settings));
  const NetworkShape shape = ShapeOf(settings, market.features.Width(), Side::kSwing);
  Ensemble ensemble{
      FitWalkData(market, {{150, 300}}, settings).scaling, 1, {{Side::kSwing, {0}, {}}}};
  ensemble.scaling.scales.back() *= 30;
  Random random(Purpose::kWeights, {2});
  std::generate_n(std::back_inserter(ensemble.panels[0].weights), shape.Size(),
                  [&] { return random.Uniform() - 0.5; });
  // With no weight on HOLD and opposite ones on BUY and SELL, it has to trade.
  const std::span<float> head =
      std::span(ensemble.panels[0].weights).subspan(shape.Layers().back().offset);
  std::ranges::fill(head, 0);
  for (int unit = 0; unit < 8; ++unit)
    head[2 * 8 + unit] = -(head[3 * 8 + unit] = unit % 2 == 0 ? 1 : -1);
  const Rules rules(settings);
  const Simulator simulator(market.prices, rules);
  NetworkVotes votes(market, settings, ensemble, {300, 900});

  QFunction q(shape, 1, 1, QFunction::Inputs::kOwn);
  std::ranges::copy(ensemble.panels[0].weights, q.weights().begin());
  const Track slow = RunBacktest(simulator, {300, 900}, [&](int row, const Account& account) {
    Observer(market.features, ensemble.scaling, 2)
        .Observe(row, simulator.View(account.stance(), row), q.input(0, 0));
    q.Evaluate();
    return rules.actions.TargetOf(Side::kSwing, q.BestAction(0, 0),
                                  static_cast<int>(account.position()));
  });
  EXPECT_GT(slow.trades.size(), 20);
  EXPECT_EQ(TrackUnder({}, votes, simulator, {300, 900}).target, slow.target);
}

TEST(NetworkVotes, EvaluatingAheadChangesNoBallot) {
  for (const auto& [style, side] :
       {std::pair{"market.style=swing", Side::kSwing}, {"market.style=intraday", Side::kBoth}}) {
    Settings settings = With({style, "network.hidden=[8]"});
    const Market market = Must(MarketOf(Synthesize({.bars = 5000}).bars, settings));
    Ensemble ensemble{
        FitWalkData(market, {{150, 300}}, settings).scaling, 3, {{side, {0, 1, 2}, {}}}};
    Random random(Purpose::kWeights, {2});
    std::generate_n(std::back_inserter(ensemble.panels[0].weights),
                    3 * ShapeOf(settings, market.features.Width(), side).Size(),
                    [&] { return random.Uniform() - 0.5; });
    const Rules rules(settings);
    const Simulator simulator(market.prices, rules);
    const Span rows{300, 5000};
    NetworkVotes lazy(market, settings, ensemble, rules.actions.DecisionRows(rows));
    NetworkVotes ahead(market, settings, ensemble, rules.actions.DecisionRows(rows));
    ahead.EvaluateAhead();
    const Track track = RunBacktest(simulator, rows, [&](int row, const Account& account) {
      EXPECT_TRUE(std::ranges::equal(ahead.Vote(row, account.stance()).choices,
                                     lazy.Vote(row, account.stance()).choices))
          << row;
      return random.Below(2);
    });
    EXPECT_GT(track.trades.size(), 1000);
  }
}

// Ten voters, of whom `longs(row)` vote long.
class Scripted : public VoteSource {
 public:
  explicit Scripted(std::function<int(int)> longs) : longs_(std::move(longs)) {}
  Ballot Vote(int row, const Stance&) override { return BallotOf(longs_(row), 0, 10); }

 private:
  std::function<int(int)> longs_;
};

TEST(RuleChooser, TakesTheThresholdThatValidationClearlyFavours) {
  const SynthMarket synth = Synthesize({.bars = 3000});
  const auto choose = [&](const std::string& assignment) {
    Settings settings = With({"market.style=intraday", assignment});
    const Market market = Must(MarketOf(synth.bars, settings));
    const Rules rules(settings);
    Scripted overeager([&](int row) { return synth.best[row] == 1 ? 9 : 7; });
    std::vector<int> dates(2999);
    std::iota(dates.begin(), dates.end(), 0);
    RuleChooser chooser(settings);
    chooser.Score(overeager, {market.prices, rules}, {1, 3000}, dates);
    return chooser.Choose();
  };
  EXPECT_EQ(choose("ensemble.kind=auto"), VotingRule(Kind::kFull, 0.7));
  EXPECT_EQ(choose("ensemble.kind=only_long"), VotingRule(Kind::kOnlyLong, 0.7));
  EXPECT_EQ(choose("ensemble.threshold=0.65").threshold, 0.65);
}

TEST(RuleChooser, TakesNoMoreEvidenceFromDatesThatWalksShare) {
  Settings settings = With({"market.style=intraday", "ensemble.kind=only_long"});
  const Rules rules(settings);
  std::vector<int> dates(299);
  std::iota(dates.begin(), dates.end(), 0);
  for (int seed = 0; seed < 20; ++seed) {
    const Market market = Must(MarketOf(
        Synthesize({.pattern = Pattern::kNone, .bars = 300, .seed = seed}).bars, settings));
    Scripted voters([](int row) { return 6 + row % 5; });
    RuleChooser chooser(settings);
    std::vector<VotingRule> choices;
    for (int walk = 0; walk < 9; ++walk) {
      chooser.Score(voters, {market.prices, rules}, {1, 300}, dates);
      choices.push_back(chooser.Choose());
    }
    EXPECT_THAT(choices, testing::Each(choices.front())) << seed;
  }
}

TEST(OutOfSample, CarriesASwingPositionFromWalkToWalk) {
  const Universe universe =
      Must(Universe::Make({Synthesize({.bars = 30}).bars}, {}, {.features = false}));
  const Portfolio portfolio = Must(Portfolio::Make(universe, {10, 30}));
  OutOfSample test(portfolio, 0);
  Scripted keen([](int) { return 10; });
  Scripted undecided([](int) { return 5; });
  test.Advance(0, 20, keen, {});
  test.Advance(0, 30, undecided, {});
  const TestRecord record = std::move(test).Finish();
  const Track track =
      RunStrategy(portfolio, StrategyOf(record.strategy, {}), Detail::kEverything).parts.at(0);
  EXPECT_EQ(track.equity.size(), 20);
  ASSERT_EQ(track.trades.size(), 1);
  EXPECT_EQ(std::pair(track.trades[0].entry_row, track.trades[0].exit_row), std::pair(11, 29));
}

TEST(VotesFile, ARowIsTradedOnItsOwnDayAndFaultsAreNamed) {
  Settings settings = With({"market.style=intraday", "data.date_format=%Y%m%d"});
  const Market market = Must(MarketOf(WeekdayBars(std::vector<double>(12, 100)), settings));
  const Scratch scratch;
  const auto read = [&](const std::string& rows) {
    return FileVotes::Read(scratch.Write("v.csv", "Date,a,b,c\n" + rows), market.bars, settings);
  };
  FileVotes votes = Must(read("01/16/2020,2,2,1\n01/14/2020,1,1,1\n01/17/2020,0,1,\n"));
  ASSERT_EQ(votes.span(), Span(6, 10));
  const Rules rules(settings);
  EXPECT_THAT(TrackUnder({}, votes, {market.prices, rules}, votes.span()).position,
              testing::ElementsAre(1, 0, -1, 0));
  EXPECT_THAT(read("01/14/2020,1,3,1\n"),
              IsBadInput("line 2: a vote is 0 (out), 1 (long) or 2 (short)"));
  EXPECT_THAT(read("01/18/2020,1,1,1\n"), IsBadInput("no bar on 2020-01-18"));
  EXPECT_THAT(read("01/14/2020,1,1,1\n01/14/2020,1,1,1\n"), IsBadInput("line 3"));
}

}  // namespace
}  // namespace apex
