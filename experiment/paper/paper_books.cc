#include "experiment/paper/paper_books.h"

#include <algorithm>

#include "common/storage/run_layout.h"
#include "common/text.h"
#include "evaluation/backtest/baselines.h"
#include "evaluation/positions/user_positions.h"
#include "evaluation/report/csv_files.h"
#include "evaluation/statistics/statistics.h"
#include "experiment/paper/restatements.h"

namespace apex {
namespace {

using Symbol = PaperState::Symbol;

void Store(const Ledger& ledger, const Portfolio& portfolio, PaperState::Account Symbol::* account,
           PaperState& state, double& idle_interest) {
  const Ledger::State own = ledger.state();
  idle_interest = own.idle_interest;
  for (size_t i = 0; const Ledger::State::Part& part : own.parts) {
    const Bars& bars = portfolio.sleeves[i++].market->bars;
    state.symbols[bars.symbol].*account = {part, bars.time[part.account.open.entry_row]};
  }
}

// The last of the decisions on `rows`, which follow `before`.
Holding LastDecision(const Bars& bars, Span rows, Holding before, auto target_at) {
  for (int row = rows.begin; row < rows.end; ++row) {
    const double target = target_at(row);
    before = {target, target * before.position > 0 ? before.since : bars.time[row]};
  }
  return before;
}

}  // namespace

absl::Status TakeOver(const StoredRun& run, const Universe& universe, Span test,
                      PaperState& state) {
  ABSL_ASSIGN_OR_RETURN(const PositionTable table, ReadPositionTable(run.RecordFile(), {}));
  ABSL_ASSIGN_OR_RETURN(const UserPositions positions, Within("the run does not fit these prices",
                                                              MatchPositions(table, universe)));
  ABSL_ASSIGN_OR_RETURN(const Portfolio portfolio,
                        Portfolio::Make(universe, test, positions.first_rows));
  const Strategy tested_strategy = StrategyOf(positions, portfolio);
  const auto replay = [&](const Strategy& strategy, PaperState::Account Symbol::* account,
                          double& idle_interest) {
    Ledger ledger(portfolio, Rules(portfolio.sleeve_settings), strategy, Detail::kNothing);
    ledger.KeepOpen();
    ledger.Advance(test.end);
    Store(ledger, portfolio, account, state, idle_interest);
    return std::move(ledger).Finish().whole;
  };
  const Curve tested = replay(tested_strategy, &Symbol::strategy, state.idle_interest);
  state.times = {universe.calendar.time[test.end - 1]};
  state.equity = {tested.equity.back()};
  state.buy_and_hold = {
      replay(BuyAndHold(), &Symbol::buy_and_hold, state.buy_and_hold_idle_interest).equity.back()};

  const std::vector<double> changes = LogChanges(tested);
  state.test_mean = Mean(changes);
  state.test_spread = StandardDeviation(changes);
  state.test_bars = static_cast<int>(changes.size());
  state.choices = run.summary.value("choices", Json::object());
  for (size_t i = 0; i < portfolio.sleeves.size(); ++i) {
    const auto& [market, rows, dates] = portfolio.sleeves[i];
    Symbol& symbol = state.symbols[market->bars.symbol];
    symbol.first_bar = market->bars.time[rows.begin];
    symbol.decided = LastDecision(market->bars, rows, {},
                                  [&](int row) { return tested_strategy.target(i, row); });
    RememberBars(market->bars, rows.end, symbol);
  }
  return absl::OkStatus();
}

absl::StatusOr<PaperBooks> PaperBooks::Open(const Universe& universe, Span dates,
                                            Journal& journal) {
  PaperState& state = journal.state();
  PaperBooks books({&universe, dates, universe.settings(), {}}, journal);
  const Span new_dates{universe.calendar.RowAt(state.times.back() + 1), dates.end};
  Strings missing;
  for (const auto& [name, symbol] : state.symbols) {
    if (std::ranges::count(universe.markets, name,
                           [](const Market& market) { return market.bars.symbol; }) == 0)
      missing.push_back(name);
  }
  if (!missing.empty())
    return BadInput("the prices lack ", Listed(missing),
                    ", which the run has traded. Keep their old bars, even if no new ones come");

  const Rules rules(universe.settings());
  for (const Market& market : universe.markets) {
    const Bars& bars = market.bars;
    const auto known = state.symbols.find(bars.symbol);
    const Span rows = known != state.symbols.end()
                          ? universe.RowsOn(market, dates, bars.RowAt(known->second.first_bar))
                          : universe.RowsOn(market, new_dates,
                                            market.features.first_row + rules.actions.lead_rows());
    if (known == state.symbols.end()) {
      if (rows.size() == 0) continue;
      state.symbols[bars.symbol].first_bar = bars.time[rows.begin];
      books.Note(absl::StrCat(
          bars.symbol, " joins on ", bars.Label(rows.begin),
          rules.rebalance > 0
              ? ""
              : ", but has no money, because the other symbols keep their own accounts"));
    } else if (bars.time.back() < known->second.times.back() || rows.size() == 0) {
      return BadInput("the prices", universe.several() ? " of " + bars.symbol : "", " end on ",
                      bars.Label(bars.size() - 1), ", but the journal has reached ",
                      FormatTime(known->second.times.back()), "; give prices that are up to date");
    }
    books.portfolio_.sleeves.push_back(
        {&market, rows, universe.DatesOf(market, rows, dates.begin)});
  }
  books.AllowForRestatements();
  books.has_news_ |= new_dates.size() > 0;
  return books;
}

Span PaperBooks::NewRows(size_t sleeve) const {
  const auto& [market, rows, dates] = portfolio_.sleeves[sleeve];
  const std::vector<Time>& seen = SymbolOf(sleeve).times;
  // Bars that have come late wait for the next new date.
  const bool any_date =
      portfolio_.universe->calendar.time[portfolio_.dates.end - 1] > journal_->state().times.back();
  const int first = seen.empty() ? rows.begin : market->bars.RowAt(seen.back() + 1);
  return {first, any_date ? rows.end : first};
}

void PaperBooks::Note(const std::string& note) {
  journal_->state().notes.push_back(note);
  journal_->Add(kNotesFile, "", Printable(note) + "\n");
  has_news_ = true;
}

void PaperBooks::AllowForRestatements() {
  Strings changes;
  for (size_t i = 0; i < portfolio_.sleeves.size(); ++i) {
    Symbol& symbol = SymbolOf(i);
    if (symbol.times.empty()) continue;
    const Bars& bars = portfolio_.sleeves[i].market->bars;
    const auto [scale, changed] = CompareWithSeen(bars, symbol);
    for (PaperState::Account* account : {&symbol.strategy, &symbol.buy_and_hold}) {
      account->part.account.exposure /= scale;
      account->part.account.stance.entry *= scale;
    }
    if (changed.empty()) continue;
    changes.push_back(absl::StrCat(
        bars.symbol, bars.symbol.empty() ? "" : " ", "on ", FormatTime(changed.front()),
        changed.size() > 1
            ? absl::StrCat(" (", changed.size(), " bars, up to ", FormatTime(changed.back()), ")")
            : ""));
  }
  if (changes.empty()) return;
  Note(absl::StrCat("Old prices were changed after ", FormatTime(journal_->state().times.back()),
                    ", by more than a dividend or a split explains: ", Listed(changes),
                    ". Past decisions stand"));
}

Book PaperBooks::Carry(const Strategy& strategy, int first_date,
                       PaperState::Account Symbol::* account, double& idle_interest) const {
  Ledger::State stood{.parts = {}, .idle_interest = idle_interest};
  for (size_t i = 0; i < portfolio_.sleeves.size(); ++i) {
    const PaperState::Account& own = SymbolOf(i).*account;
    Ledger::State::Part& part = stood.parts.emplace_back(own.part);
    part.account.open.entry_row = portfolio_.sleeves[i].market->bars.RowAt(own.entry_time);
    part.rows_done = NewRows(i).begin - portfolio_.sleeves[i].rows.begin;
  }
  Ledger ledger(portfolio_, Rules(portfolio_.sleeve_settings), strategy, Detail::kEverything);
  ledger.KeepOpen();
  ledger.Resume(first_date, stood);
  ledger.Advance(portfolio_.dates.end);
  Store(ledger, portfolio_, account, journal_->state(), idle_interest);
  return std::move(ledger).Finish();
}

void PaperBooks::WriteRows(const Book& book, const Book& buy_and_hold,
                           const std::vector<std::pair<double, double>>& before) {
  const Bars& calendar = portfolio_.universe->calendar;
  const bool several = portfolio_.universe->several();
  const std::string heading = several ? "symbol," : "";
  PaperState& state = journal_->state();
  std::vector<size_t> rows_written(book.parts.size());
  std::vector<size_t> trades_written(book.parts.size());
  journal_->Add(kEquityFile, kEquityHeader, "");
  journal_->Add(kTradesFile, absl::StrCat(heading, kTradesHeader), "");
  if (several) journal_->Add(kSymbolEquityFile, absl::StrCat(heading, kEquityHeader), "");
  for (int date = book.whole.span.begin; date < portfolio_.dates.end; ++date) {
    double target = 0;
    double position = 0;
    for (size_t i = 0; i < book.parts.size(); ++i) {
      const auto& [market, rows, dates] = portfolio_.sleeves[i];
      const Track& track = book.parts[i];
      CsvRows equity_rows(several ? CsvCell(market->bars.symbol) + "," : "");
      CsvRows trade_rows = equity_rows;
      size_t& next = rows_written[i];
      for (; next < track.equity.size() &&
             dates[track.span.begin - rows.begin + next] <= date - portfolio_.dates.begin;
           ++next) {
        AddEquityRow(market->bars.Label(track.span.begin + static_cast<int>(next)),
                     track.target[next], track.position[next], track.equity[next],
                     buy_and_hold.parts[i].equity[next], equity_rows);
      }
      for (size_t& k = trades_written[i];
           k < track.trades.size() &&
           std::cmp_less(track.trades[k].exit_row, track.span.begin + next);
           ++k) {
        AddTradeRow(market->bars, track.trades[k], trade_rows);
      }
      if (several) journal_->Add(kSymbolEquityFile, "", equity_rows.text());
      journal_->Add(kTradesFile, "", trade_rows.text());
      target += next > 0 ? track.target[next - 1] : before[i].first;
      position += next > 0 ? track.position[next - 1] : before[i].second;
    }
    state.times.push_back(calendar.time[date]);
    state.equity.push_back(book.whole.equity[date - book.whole.span.begin]);
    state.buy_and_hold.push_back(buy_and_hold.whole.equity[date - book.whole.span.begin]);
    const auto count = static_cast<double>(book.parts.size());
    CsvRows row;
    AddEquityRow(calendar.Label(date), target / count, position / count, state.equity.back(),
                 state.buy_and_hold.back(), row);
    journal_->Add(kEquityFile, "", row.text());
  }
}

void PaperBooks::Trade(const std::vector<Course>& courses) {
  PaperState& state = journal_->state();
  const Strategy strategy = StrategyOf(courses, portfolio_.sleeve_settings);
  std::vector<int> ends;
  std::vector<std::pair<double, double>> before;
  for (size_t i = 0; i < courses.size(); ++i) {
    Symbol& symbol = SymbolOf(i);
    const Span rows = NewRows(i);
    ends.push_back(rows.end);
    before.emplace_back(symbol.decided.position, symbol.strategy.part.account.stance.position);
    if (courses[i].first_row() < rows.begin)
      symbol.strategy.part.order.target = strategy.target(i, rows.begin - 1);
    symbol.decided = LastDecision(portfolio_.sleeves[i].market->bars,
                                  {courses[i].first_row(), courses[i].next_row()}, symbol.decided,
                                  [&](int row) { return strategy.target(i, row); });
  }
  const int first_date = portfolio_.universe->calendar.RowAt(state.times.back() + 1);
  const Book book = Carry(strategy, first_date, &Symbol::strategy, state.idle_interest);
  WriteRows(
      book,
      Carry(BuyAndHold(), first_date, &Symbol::buy_and_hold, state.buy_and_hold_idle_interest),
      before);
  for (size_t i = 0; i < courses.size(); ++i)
    RememberBars(portfolio_.sleeves[i].market->bars, ends[i], SymbolOf(i));
}

}  // namespace apex
