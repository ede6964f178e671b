#include "experiment/signal.h"

#include <algorithm>

#include "evaluation/backtest/out_of_sample.h"
#include "evaluation/ensemble/network_votes.h"
#include "evaluation/explanation/importance.h"
#include "experiment/model_use.h"
#include "market/checks/faults.h"
#include "market/checks/suspicions.h"

namespace apex {
namespace {

// What is held at the last close, had the model traded `span` from `first`.
Stance Replay(const Simulator& simulator, Stance first, Span span, VoteSource& votes,
              VotingRule rule) {
  Course course(span.begin, first);
  course.Advance(simulator, span.end, votes, rule);
  return course.stance();
}

// The same, without going through a long history. Where the voters see only the position, and every
// position of a while ago ends alike, nothing earlier can matter.
Stance ReplayRecent(const Settings& settings, const Simulator& simulator, Stance first, Span span,
                    VoteSource& votes, VotingRule rule) {
  const ActionSpace& actions = simulator.rules().actions;
  for (int length = 64; !settings.features_open_profit && length < span.size() / 2; length *= 4) {
    const Span recent{span.end - length, span.end};
    const Stance from_flat = Replay(simulator, {}, recent, votes, rule);
    const auto ends_alike = [&](int rung) {
      return Replay(simulator, {actions.PositionOf(rung), 1}, recent, votes, rule).position ==
             from_flat.position;
    };
    if (std::ranges::all_of(actions.HeldRungs(), ends_alike)) return from_flat;
  }
  return Replay(simulator, first, span, votes, rule);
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
      for (int action = 0; action < ActionSpace(model.settings).ActionCount(panel.side); ++action)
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
  if (HasEnded(universe, market)) {
    return BadInput("its prices end on ", bars.Label(bars.size() - 1), ", and the others' on ",
                    universe.calendar.Label(universe.calendar.size() - 1));
  }
  if (market.last_day_is_short && !request.closed_early) {
    return BadInput("the last trading day is unfinished: its bars stop at ",
                    FormatTime(market.last_stamp), ". Ask after the close or, if the market ",
                    "closed early, add --closed-early");
  }
  if (!request.holdings.empty() && model.settings.features_open_profit) {
    const StatedHolding& holding = request.holdings[&market - universe.markets.data()];
    if (holding.position != 0 && !holding.entry_price) {
      return BadInput(
          "this model looks at open profit, so a position needs its entry price: --entry-price, or "
          "entry_price in the account");
    }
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

// The position that the model took over from earlier walks, at the row where its replay starts.
Stance Inherited(const Market& market, const Model& model, const Simulator& simulator, int row) {
  const auto holding = model.holdings.find(model.holdings.contains("") ? "" : market.bars.symbol);
  if (model.is_refit() || holding == model.holdings.end()) return {};
  return StanceOf(holding->second, market, simulator, row);
}

Json Advise(const Market& market, const Settings& settings, const Model& model,
            const StatedHolding* holding, bool replays, Wishes& wishes) {
  const Bars& bars = market.bars;
  const int last = bars.size() - 1;
  const Span span = DecidedRows(market, model, replays);
  const Rules rules(settings);
  const ActionSpace& actions = rules.actions;
  const Simulator simulator(market.prices, rules);
  const VotingRule rule = RuleOf(settings);
  NetworkVotes votes(market, settings, model.ensemble, span);

  const auto entered_at = [&](double position, double price) {
    return Stance().MovedTo(position, {price, bars.adjustment[last]});
  };
  Stance stance;
  if (replays) {
    stance = ReplayRecent(settings, simulator, Inherited(market, model, simulator, span.begin),
                          span, votes, rule);
  } else if (holding != nullptr) {
    stance = entered_at(holding->position, holding->entry_price.value_or(bars.close[last]));
  }
  const auto target_from = [&](const Stance& held) {
    return actions.PositionOf(Decide(rule, votes.Vote(last, held), actions.RungOf(held.position)));
  };
  const Ballot ballot = votes.Vote(last, stance);
  const double target = target_from(stance);

  Json signal = {{"symbol", bars.symbol},
                 {"time", bars.Label(last)},
                 {"position", Number(target)},
                 {"action", actions.NameOfChange(stance.position, target)},
                 {"weight", Number(simulator.WeightOf(target, last))},
                 {"votes", TallyJson(ballot.full)},
                 {"threshold", rule.threshold},
                 {"style", NameOf(actions.style())},
                 {"last_bar", FormatTime(market.last_stamp)},
                 {"close", bars.close[last]},
                 {"trained_until", FormatTime(model.seen_until)},
                 {"suspicious", Describe(Suspicions(bars, RecentRows(market)))}};
  if (actions.carries_positions()) {
    signal.update({{"held", Number(stance.position)},
                   {"fill", NameOf(market.fills_at_next_close ? Fill::kNextClose : rules.fill)}});
  } else {
    signal["kind"] = NameOf(rule.kind);
    signal["only_long_votes"] = TallyJson(ballot.only_long);
    signal["only_short_votes"] = TallyJson(ballot.only_short);
  }
  if (replays) {
    signal["replayed_from"] = bars.Label(span.begin);
    const std::vector<int> rungs = actions.HeldRungs();
    for (const int rung : rungs) {
      const double held = actions.PositionOf(rung);
      const double wanted =
          target_from(held == stance.position ? stance : entered_at(held, bars.close[last]));
      signal["targets"].push_back({{"held", Number(held)}, {"position", Number(wanted)}});
      if (rung != 0 && rung != rungs.front() && rung != rungs.back()) continue;
      signal[Names("if_short", "if_out", "if_long")[1 + std::clamp(rung, -1, 1)]] =
          actions.NameOfChange(held, wanted);
    }
  }

  const Observer observer(market.features, model.ensemble.scaling, AccountInputs(settings));
  const Strings names = InputNames(model);
  signal["drivers"] = Drivers(wishes, names, observer, last);
  signal["inputs"] = names;
  signal["observation"] = observer.Raw(last, simulator.View(stance, last));
  signal["q_values"] = QValues(market, model, observer, simulator.View(stance, last));
  return signal;
}

Json Refusal(const std::string& symbol, std::string_view why) {
  return {{"symbol", symbol}, {"position", nullptr}, {"refusal", why}};
}

}  // namespace

bool HasEnded(const Universe& universe, const Market& market) {
  // Exchanges keep different holidays, and a weekend may lie beside one.
  const Time longest_lag = std::max(4 * kDay, 3 * market.file_interval / 2);
  return market.bars.ends_worthless ||
         universe.calendar.time.back() - market.bars.time.back() > longest_lag;
}

absl::StatusOr<Json> Signals(const Universe& universe, const Model& model,
                             const SignalRequest& request) {
  const Bars& calendar = universe.calendar;
  if (calendar.time.back() < FloorTo(model.seen_until, StampUnit(model))) {
    return BadInput("the prices end on ", calendar.Label(calendar.size() - 1),
                    ", before the model's training did on ", FormatTime(model.seen_until),
                    ". The model has seen what came next; give prices that are up to date");
  }
  const bool replays = ActionSpace(model.settings).carries_positions() && request.holdings.empty();
  Wishes wishes(model);
  Json signals = Json::array();
  absl::Status first_refusal;
  bool advised = false;
  for (const Market& market : universe.markets) {
    const absl::Status check = CheckAdvisable(universe, market, model, request, replays);
    const StatedHolding* holding =
        request.holdings.empty() ? nullptr : &request.holdings[signals.size()];
    signals.push_back(check.ok()
                          ? Advise(market, universe.settings(), model, holding, replays, wishes)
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
