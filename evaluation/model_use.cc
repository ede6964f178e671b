#include "evaluation/model_use.h"

#include <algorithm>

#include "common/settings_difference.h"
#include "common/text.h"
#include "evaluation/backtest.h"
#include "evaluation/network_votes.h"

namespace apex {
namespace {

constexpr auto kBuiltIn = Names("market.style", "features", "network", "train", "ensemble.seeds",
                                "ensemble.snapshots", "ensemble.full");

absl::Status CheckUnchanged(const Settings& stored, const Settings& given) {
  const auto difference = FirstDifference(stored, given, kBuiltIn);
  if (!difference) return absl::OkStatus();
  return BadInput("the model was trained with ", difference->first,
                  ", and that cannot be changed afterwards");
}

// The account at the last close, had the model traded `span`, after being long from row `bought`.
Account Replay(const Simulator& simulator, int bought, Span span, Electorate& votes,
               VotingRule rule) {
  Account last(simulator.rules());
  RunBacktest(
      simulator, {std::min(bought, span.begin), span.end}, [&](int row, const Account& account) {
        last = account;
        return row < span.begin
                   ? 1
                   : Decide(Style::kSwing, rule, votes.Vote(row, account), account.position());
      });
  return last;
}

// The same, without going through a long history. Where the voters see only the position, and
// starting flat or long a while ago both end alike, nothing earlier can matter. That leaves out
// futures, whose account may have been ruined.
Account ReplayRecent(const Settings& settings, const Simulator& simulator, int bought, Span span,
                     Electorate& votes, VotingRule rule) {
  const bool forgets = !settings.features_open_profit && settings.market_point_value == 0;
  for (int length = 64; forgets && length < span.size() / 2; length *= 4) {
    const Span recent{span.end - length, span.end};
    const Account from_flat = Replay(simulator, recent.begin, recent, votes, rule);
    if (from_flat.position() == Replay(simulator, recent.begin - 1, recent, votes, rule).position())
      return from_flat;
  }
  return Replay(simulator, bought, span, votes, rule);
}

std::string_view ActionName(Style style, int held, int target) {
  if (style == Style::kIntraday) return Names("SHORT", "OUT", "LONG")[target + 1];
  return Names("SELL", "HOLD", "BUY")[target - held + 1];
}

Json TallyJson(const Tally& tally) {
  return {{"long", tally.longs},
          {"short", tally.shorts},
          {"out", tally.voters - tally.longs - tally.shorts}};
}

// [voter][action] for each side.
Json QValues(const Market& market, const Model& model, const Observer& observer,
             AccountView account) {
  Json sides;
  for (const Panel& panel : model.ensemble.panels) {
    const auto voters = static_cast<int>(panel.voters.size());
    QFunction q(ShapeOf(model.settings, market.features.Width(), panel.side), voters, 1,
                QFunction::Inputs::kShared);
    std::ranges::copy(panel.weights, q.weights().begin());
    observer.Observe(market.bars.size() - 1, account, q.input(0, 0));
    q.Evaluate();
    Json& side = sides[NameOf(panel.side)];
    for (int voter = 0; voter < voters; ++voter) {
      for (int action = 0; action < ActionCount(panel.side); ++action)
        side[voter].push_back(q.Q(voter, 0, action));
    }
  }
  return sides;
}

}  // namespace

absl::StatusOr<Universe> UniverseForModel(const Paths& prices, const Settings& settings,
                                          Model& model) {
  ABSL_RETURN_IF_ERROR(CheckUnchanged(model.settings, settings));
  model.settings = settings;
  ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series, ReadSymbols(prices, settings));
  // One of the files that the model was trained on goes by the same name when it comes alone.
  if (series.front().symbol.empty() && model.long_since.contains(NameOfFile(prices.front()))) {
    series.front().symbol = NameOfFile(prices.front());
  }
  const Bars& longest = *std::ranges::max_element(series, {}, &Bars::size);
  const std::string name = series.size() == 1 ? prices.front().string() : longest.symbol;
  constexpr int kRecentBars = 500;
  const Time interval =
      TypicalInterval(longest, {std::max(0, longest.size() - kRecentBars), longest.size()});
  if (longest.size() > 5 && !SameFrequency(interval, model.bar_interval)) {
    return BadInput(name, " has bars ", FormatInterval(interval), " apart, but the model ",
                    "was trained on bars ", FormatInterval(model.bar_interval), " apart");
  }
  ABSL_ASSIGN_OR_RETURN(Universe universe, MakeUniverse(std::move(series), model.settings));
  const Market& market = *std::ranges::max_element(
      universe.markets, {}, [](const Market& each) { return each.bars.size(); });
  if (ColumnsOf(market.features) != model.columns)
    return BadInput("the model's settings do not give the features that it lists");
  if (market.features.first_row >= market.bars.size()) {
    return BadInput(name, " has too short a history: ", market.bars.size(),
                    settings.market_style == Style::kSwing ? " bars" : " days",
                    ", where the model's features need at least ", market.features.first_row + 1);
  }
  return universe;
}

absl::StatusOr<Json> Signal(const Market& market, const Model& model,
                            std::optional<Holding> holding) {
  const Settings& settings = model.settings;
  const Bars& bars = market.bars;
  const Rules rules(settings);
  const bool swing = rules.style == Style::kSwing;
  if (holding && !swing)
    return BadInput("--position is for swing models; an intraday model starts each day flat");
  if (holding && holding->position == 1 && settings.features_open_profit && !holding->entry_price) {
    return BadInput("this model looks at open profit, so --position 1 needs --entry-price");
  }
  const int last = bars.size() - 1;
  const bool replays = swing && !holding;
  const Span span{
      replays ? std::clamp(bars.RowAt(model.test_from), market.features.first_row, last) : last,
      last + 1};
  ABSL_RETURN_IF_ERROR(CheckFaults(bars, span, market.features.first_row));

  if (replays) {
    ABSL_RETURN_IF_ERROR(CheckTradable(market, span, settings));
  }

  const Simulator simulator(market.prices, rules);
  const VotingRule rule = RuleOf(settings);
  NetworkVotes votes(market, settings, model.ensemble, span);
  const auto since = model.long_since.find(model.long_since.contains("") ? "" : bars.symbol);
  const int bought = since == model.long_since.end() ? span.begin : bars.RowAt(since->second);
  Account account =
      replays ? ReplayRecent(settings, simulator, bought, span, votes, rule) : Account(rules);
  if (holding && holding->position == 1) {
    account.Open(1, {holding->entry_price.value_or(bars.close[last]), bars.adjustment[last]}, last);
  }
  const Ballot ballot = votes.Vote(last, account);
  const int target = Decide(rules.style, rule, ballot, account.position());

  Json signal = {{"symbol", bars.symbol},
                 {"time", bars.Label(last)},
                 {"position", target},
                 {"action", ActionName(rules.style, account.position(), target)},
                 {"votes", TallyJson(ballot.full)},
                 {"threshold", rule.threshold},
                 {"style", NameOf(rules.style)},
                 {"last_bar", FormatTime(market.last_stamp)},
                 {"close", bars.close[last]},
                 {"trained_until", FormatTime(model.seen_until)}};
  if (swing) {
    signal.update({{"held", account.position()}, {"fill", NameOf(rules.fill)}});
    if (replays) signal["replayed_from"] = bars.Label(span.begin);
  } else {
    signal["kind"] = NameOf(rule.kind);
    signal["only_long_votes"] = TallyJson(ballot.only_long);
    signal["only_short_votes"] = TallyJson(ballot.only_short);
  }
  const Observer observer(market.features, model.ensemble.scaling, AccountInputs(settings));
  signal["observation"] = observer.Raw(last, simulator.View(account, last));
  signal["q_values"] = QValues(market, model, observer, simulator.View(account, last));
  return signal;
}

std::string SignalText(const Json& signal) {
  const auto text = [&](const char* key) { return signal[key].get<std::string>(); };
  const auto votes = [&](const char* key, const char* side) {
    return signal[key][side].get<int>();
  };
  const auto stance = [&](const char* key) { return signal[key] == 1 ? "long" : "out"; };
  const std::string needs =
      signal["threshold"] == 1
          ? "all"
          : absl::StrCat("over ", 100 * signal["threshold"].get<double>(), "%");
  std::string lines = absl::StrCat(Printable(text("symbol")), text("symbol").empty() ? "" : ": ",
                                   text("action"), " after the bar of ", text("last_bar"),
                                   " (close ", signal["close"].get<double>(), ")\n");
  if (signal["style"] == "swing") {
    absl::StrAppend(&lines, "Position  ", stance("held"), " now, ", stance("position"),
                    " after the ", text("fill"), " fill\nVotes     ", votes("votes", "long"),
                    " long, ", votes("votes", "out"), " out; a change needs ", needs, "\n");
    if (signal.contains("replayed_from")) {
      absl::StrAppend(&lines, "Holding   replayed from ", text("replayed_from"),
                      "; state your own with --position\n");
    }
  } else {
    const bool full = signal["kind"] == "full";
    const char* longs = full ? "votes" : "only_long_votes";
    const char* shorts = full ? "votes" : "only_short_votes";
    const auto share = [&](const char* key, const char* side) {
      return absl::StrCat(votes(key, side), " of ",
                          votes(key, "long") + votes(key, "short") + votes(key, "out"), " ", side);
    };
    absl::StrAppend(&lines, "For       the trading day after ", text("time"),
                    ", open to close, taking that bar as the day's last\n", "Votes     ",
                    share(longs, "long"), ", ", share(shorts, "short"), "; the ", text("kind"),
                    " ensemble needs ", needs, "\n");
  }
  return absl::StrCat(lines, "Model     trained on bars until ", text("trained_until"), "\n");
}

}  // namespace apex
