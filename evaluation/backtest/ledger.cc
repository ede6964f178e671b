#include "evaluation/backtest/ledger.h"

#include <algorithm>

namespace apex {
namespace {

Rules RulesFor(Strategy::Kind kind, Rules rules) {
  if (kind != Strategy::Kind::kBuyAndHold) return rules;
  rules.sized = rules.closes_daily = false;
  rules.rebalance = 0;
  return rules;
}

Pooling PoolingFor(Strategy::Kind kind, const Rules& rules, size_t symbols) {
  if (symbols == 1 || rules.point_value > 0) return Pooling::kSeparate;
  if (kind == Strategy::Kind::kWeights) return Pooling::kWeights;
  return rules.rebalance > 0 ? Pooling::kEqualShares : Pooling::kSeparate;
}

// Whether an order for the open of this row has to wait for its close.
bool WaitsForTheClose(const Market& market, int row, const Settings& settings) {
  return !settings.market_fill && (market.fills_at_next_close || market.opens[row] != Open::kReal);
}

// The processor cannot follow hundreds of symbols' columns at once by itself.
void FetchAhead(const Prices& prices, size_t row) {
  constexpr size_t kRowsPerLine = 8;
  if (row % kRowsPerLine != 0) return;
  for (const Prices::Column* column : {&prices.close, &prices.entry, &prices.adjustment}) {
    if (row + 2 * kRowsPerLine < column->size())
      __builtin_prefetch(&(*column)[row + 2 * kRowsPerLine]);
  }
}

}  // namespace

Ledger::Ledger(const Portfolio& portfolio, const Rules& rules, Strategy strategy, Detail detail)
    : portfolio_(portfolio),
      strategy_(std::move(strategy)),
      rules_(RulesFor(strategy_.kind, rules)),
      detail_(detail),
      pooling_(PoolingFor(strategy_.kind, rules_, portfolio.sleeves.size())),
      whole_{portfolio.dates, 0, {}} {
  for (const Sleeve& sleeve : portfolio.sleeves) {
    parts_.push_back({&sleeve, Backtest({sleeve.market->prices, rules_}, sleeve.rows, detail)});
  }
  whole_.capital = Equity();
  whole_.equity.reserve(portfolio.dates.size());
}

void Ledger::Resume(int date, const State& state) {
  whole_.span.begin = date;
  idle_interest_ = state.idle_interest;
  for (size_t i = 0; Part& part : parts_) {
    const auto& [account, order, trading, rows_done] = state.parts[i++];
    const Sleeve& sleeve = *part.sleeve;
    part.next = rows_done;
    part.backtest =
        Backtest({sleeve.market->prices, rules_}, {part.row(), sleeve.rows.end}, detail_);
    part.backtest.Resume(account, order, part.next > 0);
    part.trading = trading;
    trading_ += trading ? 1 : 0;
  }
  whole_.capital = Equity();
}

Ledger::State Ledger::state() const {
  State state{.parts = {}, .idle_interest = idle_interest_};
  for (const Part& part : parts_) {
    state.parts.push_back(
        {part.backtest.account().state(), part.backtest.pending(), part.trading, part.next});
  }
  return state;
}

double Ledger::Equity() const {
  double sum = 0;
  for (const Part& part : parts_) sum += part.backtest.equity();
  return sum + idle_interest_;
}

// A symbol's own books take over from its first bar on.
void Ledger::PayIdleInterest(int date) {
  const std::vector<Time>& time = portfolio_.universe->calendar.time;
  double idle = idle_interest_;
  for (const Part& part : parts_) {
    if (part.next == 0 || (!part.trading && !open_ended_)) idle += part.backtest.equity();
  }
  idle_interest_ +=
      idle * rules_.InterestOver(static_cast<double>(time[date] - time[date - 1]) / kYear);
}

void Ledger::SellAbandoned(int date) {
  for (Part& part : parts_) {
    if (!part.trading || part.next == 0 || part.HasBarBy(date - portfolio_.dates.begin)) continue;
    const Market& market = *part.sleeve->market;
    const Time silence =
        portfolio_.universe->calendar.time[date] - market.bars.time[part.row() - 1];
    if (silence <= std::max(2 * kWeek, 3 * market.file_interval)) continue;
    part.backtest.SellAll();
    part.trading = false;
    --trading_;
  }
}

// `date` counts from the test's first.
void Ledger::TradeBars(int date) {
  const bool shared = pooling_ != Pooling::kSeparate;
  double equity = shared ? Equity() : 0;
  for (Part* part : due_) {
    if (!std::exchange(part->trading, true)) ++trading_;
    FetchAhead(part->sleeve->market->prices, part->row());
    const double at_fill = part->backtest.Arrive(part->row());
    // Orders at the open must not be sized on another symbol's close.
    if (shared &&
        !WaitsForTheClose(*part->sleeve->market, part->row(), portfolio_.sleeve_settings)) {
      equity += at_fill - part->backtest.equity();
    }
  }

  const Funds funds{.equity = shared ? std::optional(equity) : std::nullopt,
                    .share = pooling_ == Pooling::kEqualShares ? 1.0 / trading_ : 1};
  const Funds rebalancing{funds.equity, funds.share, true};
  for (Part* part : due_) {
    const auto sleeve = static_cast<size_t>(part - parts_.data());
    const int row = part->row();
    if (part->next == 0 && rules_.actions.lead_rows() > 0) {
      part->backtest.Place({strategy_.target(sleeve, row - 1), funds});
    }
    part->backtest.Settle(row, funds.equity);

    // A symbol that has no bar on a date of the schedule catches up on its next one.
    const int period = rules_.rebalance;
    const bool rebalances = period > 0 && part->next > 0 &&
                            date / period != part->sleeve->dates[part->next - 1] / period;
    const bool last = ++part->next == part->sleeve->rows.size() && !open_ended_;
    part->backtest.Decide(row, strategy_.target(sleeve, row), rebalances ? rebalancing : funds,
                          last);
    if (!last) continue;
    part->trading = false;
    --trading_;
  }
}

void Ledger::Advance(int end) {
  const int first = portfolio_.dates.begin;
  for (int date = whole_.span.begin + static_cast<int>(whole_.equity.size()); date < end; ++date) {
    if (rules_.cash_rate != 0 && date > first) PayIdleInterest(date);
    if (open_ended_) SellAbandoned(date);
    // A clock that was put back gives a symbol two bars on one date.
    for (bool again = true; again;) {
      due_.clear();
      for (Part& part : parts_) {
        if (part.HasBarBy(date - first)) due_.push_back(&part);
      }
      TradeBars(date - first);
      again = std::ranges::any_of(due_, [&](Part* part) { return part->HasBarBy(date - first); });
    }
    double equity = Equity();
    if (equity <= 0 && pooling_ != Pooling::kSeparate) {
      for (Part& part : parts_) part.backtest.SellAll();
      equity = Equity();
    }
    whole_.equity.push_back(equity);
  }
}

Book Ledger::Finish() && {
  Book book{std::move(whole_), {}, pooling_};
  for (Part& part : parts_) book.parts.push_back(std::move(part.backtest).track());
  return book;
}

Book RunStrategy(const Portfolio& portfolio, const Strategy& strategy, Detail detail,
                 const std::optional<Rules>& rules) {
  Ledger ledger(portfolio, rules.value_or(Rules(portfolio.sleeve_settings)), strategy, detail);
  ledger.Advance(portfolio.dates.end);
  return std::move(ledger).Finish();
}

}  // namespace apex
