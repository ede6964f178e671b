#include "experiment/signal.h"

#include <algorithm>

#include "evaluation/backtest/backtest.h"
#include "evaluation/ensemble/network_votes.h"
#include "experiment/model_use.h"
#include "market/checks/faults.h"
#include "market/checks/suspicions.h"

namespace apex {
namespace {

// The account at the last close, had the model traded `span`, after being long from row `bought`.
Account Replay(const Simulator& simulator, int bought, Span span, VoteSource& votes,
               VotingRule rule) {
  Account last(simulator.rules());
  RunBacktest(
      simulator, {std::min(bought, span.begin), span.end}, [&](int row, const Account& account) {
        last = account;
        return row < span.begin ? 1 : Decide(rule, votes.Vote(row, account), account.position());
      });
  return last;
}

// The same, without going through a long history. Where the voters see only the position, and
// starting flat or long a while ago both end alike, nothing earlier can matter. That leaves out
// futures, whose account may have been ruined.
Account ReplayRecent(const Settings& settings, const Simulator& simulator, int bought, Span span,
                     VoteSource& votes, VotingRule rule) {
  const bool forgets = !settings.features_open_profit && settings.market_point_value == 0;
  for (int length = 64; forgets && length < span.size() / 2; length *= 4) {
    const Span recent{span.end - length, span.end};
    const Account from_flat = Replay(simulator, recent.begin, recent, votes, rule);
    if (from_flat.position() == Replay(simulator, recent.begin - 1, recent, votes, rule).position())
      return from_flat;
  }
  return Replay(simulator, bought, span, votes, rule);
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

// The rows that are decided on: those of the model's own trades, or the last alone.
Span DecidedRows(const Market& market, const Model& model, bool replays) {
  const int last = market.bars.size() - 1;
  const int start =
      model.is_refit() ? LastSeenRow(market.bars, model) : market.bars.RowAt(model.test_from);
  return {replays ? std::clamp(start, market.features.first_row, last) : last, last + 1};
}

// The rows in which a fault of the whole series would show.
Span RecentRows(const Market& market) {
  constexpr int kEnoughRows = 1000;
  return {std::max(0, market.bars.size() - kEnoughRows), market.bars.size()};
}

absl::Status CheckAdvisable(const Universe& universe, const Market& market, const Model& model,
                            const SignalRequest& request, bool replays) {
  const Bars& bars = market.bars;
  if (market.features.first_row >= bars.size()) return BadInput("its history is too short");
  if (bars.ends_worthless) return BadInput("its price has gone to 0");
  // Exchanges keep different holidays, and a weekend may lie beside one.
  const Time longest_lag = std::max(4 * kDay, 3 * market.file_interval / 2);
  if (universe.calendar.time.back() - bars.time.back() > longest_lag) {
    return BadInput("its prices end on ", bars.Label(bars.size() - 1), ", and the others' on ",
                    universe.calendar.Label(universe.calendar.size() - 1));
  }
  if (market.last_day_is_short && !request.closed_early) {
    return BadInput("the last trading day is unfinished: its bars stop at ",
                    FormatTime(market.last_stamp), ". Ask after the close or, if the market ",
                    "closed early, add --closed-early");
  }
  const Span decided = DecidedRows(market, model, replays);
  ABSL_RETURN_IF_ERROR(
      UsedFaults().Add(bars, decided, market.features.first_row).Refusal(universe.settings()));
  ABSL_RETURN_IF_ERROR(CheckOpensToLearn(market, RecentRows(market), universe.settings()));
  // One bar says nothing about whether the opens are real, so take those that the agent sees.
  const int first_seen = bars.size() - 1 - market.features.first_row;
  return CheckTradable(market, {std::min(decided.begin, first_seen), decided.end},
                       universe.settings());
}

// The row at which earlier walks decided on the long position that the model took over, if they
// did.
std::optional<int> InheritedPurchase(const Bars& bars, const Model& model) {
  const auto since = model.long_since.find(model.long_since.contains("") ? "" : bars.symbol);
  if (model.is_refit() || since == model.long_since.end()) return std::nullopt;
  return bars.RowAt(since->second);
}

Json Advise(const Market& market, const Settings& settings, const Model& model,
            std::optional<Holding> holding, bool replays) {
  const Bars& bars = market.bars;
  const int last = bars.size() - 1;
  const Span span = DecidedRows(market, model, replays);
  const Rules rules(settings);
  const Simulator simulator(market.prices, rules);
  const VotingRule rule = RuleOf(settings);
  NetworkVotes votes(market, settings, model.ensemble, span);
  const auto bought_at = [&](double price) {
    Account account(rules);
    account.MoveTo(1, {price, bars.adjustment[last]}, last);
    return account;
  };
  Account account(rules);
  if (replays) {
    const int bought = InheritedPurchase(bars, model).value_or(span.begin);
    account = ReplayRecent(settings, simulator, bought, span, votes, rule);
  } else if (holding && holding->position == 1) {
    account = bought_at(holding->entry_price.value_or(bars.close[last]));
  }
  const auto target_from = [&](const Account& held) {
    return Decide(rule, votes.Vote(last, held), held.position());
  };
  const Ballot ballot = votes.Vote(last, account);
  const int target = target_from(account);

  Json signal = {{"symbol", bars.symbol},
                 {"time", bars.Label(last)},
                 {"position", target},
                 {"action", rules.actions.NameOfMove(account.position(), target)},
                 {"votes", TallyJson(ballot.full)},
                 {"threshold", rule.threshold},
                 {"style", NameOf(rules.actions.style())},
                 {"last_bar", FormatTime(market.last_stamp)},
                 {"close", bars.close[last]},
                 {"trained_until", FormatTime(model.seen_until)},
                 {"suspicious", Describe(Suspicions(bars, RecentRows(market)))}};
  if (rules.actions.carries_positions()) {
    signal.update({{"held", account.position()},
                   {"fill", NameOf(market.fills_at_next_close ? Fill::kNextClose : rules.fill)}});
  } else {
    signal["kind"] = NameOf(rule.kind);
    signal["only_long_votes"] = TallyJson(ballot.only_long);
    signal["only_short_votes"] = TallyJson(ballot.only_short);
  }
  if (replays) {
    const Account if_long = account.position() == 1 ? account : bought_at(bars.close[last]);
    signal.update({{"replayed_from", bars.Label(span.begin)},
                   {"if_out", rules.actions.NameOfMove(0, target_from(Account(rules)))},
                   {"if_long", rules.actions.NameOfMove(1, target_from(if_long))}});
  }
  const Observer observer(market.features, model.ensemble.scaling, AccountInputs(settings));
  signal["observation"] = observer.Raw(last, simulator.View(account, last));
  signal["q_values"] = QValues(market, model, observer, simulator.View(account, last));
  return signal;
}

Json Refusal(const std::string& symbol, std::string_view why) {
  return {{"symbol", symbol}, {"position", nullptr}, {"refusal", why}};
}

}  // namespace

absl::StatusOr<Json> Signals(const Universe& universe, const Model& model,
                             const SignalRequest& request) {
  const std::optional<Holding>& holding = request.holding;
  const bool swing = ActionSpace(model.settings).carries_positions();
  if (holding && !swing) {
    return BadInput("--position is for swing models; an intraday model starts each day flat");
  }
  if (holding && universe.several()) {
    return BadInput(
        "--position is about one symbol; give its file alone, or pick it with --set "
        "data.symbol=NAME");
  }
  if (holding && holding->position == 1 && model.settings.features_open_profit &&
      !holding->entry_price) {
    return BadInput("this model looks at open profit, so --position 1 needs --entry-price");
  }
  const Bars& calendar = universe.calendar;
  if (calendar.time.back() < FloorTo(model.seen_until, StampUnit(model))) {
    return BadInput("the prices end on ", calendar.Label(calendar.size() - 1),
                    ", before the model's training did on ", FormatTime(model.seen_until),
                    ". The model has seen what came next; give prices that are up to date");
  }
  const bool replays = swing && !holding;
  Json signals = Json::array();
  absl::Status first_refusal;
  bool advised = false;
  for (const Market& market : universe.markets) {
    const absl::Status check = CheckAdvisable(universe, market, model, request, replays);
    signals.push_back(check.ok() ? Advise(market, universe.settings(), model, holding, replays)
                                 : Refusal(market.bars.symbol, check.message()));
    first_refusal.Update(universe.About(market, check));
    advised |= check.ok();
  }
  if (!advised) return first_refusal;
  for (const std::string& symbol : universe.left_out) {
    signals.push_back(Refusal(symbol, "its history is too short"));
  }
  return signals;
}

}  // namespace apex
