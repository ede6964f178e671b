#include "experiment/paper/paper_report.h"

#include <bit>
#include <cmath>

#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "evaluation/positions/user_positions.h"
#include "evaluation/report/charts.h"
#include "evaluation/report/figures.h"
#include "evaluation/report/report.h"
#include "evaluation/statistics/expected_range.h"
#include "evaluation/statistics/verdict.h"

namespace apex {
namespace {

constexpr unsigned kFirstJudged = 64;

absl::StatusOr<Verdict> JudgeFirstBars(const Universe& universe, Journal& journal, int bars) {
  ABSL_ASSIGN_OR_RETURN(
      const PositionTable table,
      ReadPositionTable(journal.folder() / (universe.several() ? kSymbolEquityFile : kEquityFile),
                        {}));
  ABSL_ASSIGN_OR_RETURN(const UserPositions positions, MatchPositions(table, universe));
  const std::vector<Time>& times = journal.state().times;
  const Span dates{universe.calendar.RowAt(times[1]), universe.calendar.RowAt(times[bars] + 1)};
  ABSL_ASSIGN_OR_RETURN(const Portfolio portfolio,
                        Portfolio::Make(universe, dates, positions.first_rows));
  const Book book = RunStrategy(portfolio, StrategyOf(positions, portfolio), Detail::kEverything);
  return Judge(EvidenceOf(portfolio, book, dates.begin), portfolio.sleeve_settings,
               {universe.calendar, dates, universe.settings()},
               {.trial = std::bit_width(bars / kFirstJudged), .pooling = book.pooling});
}

struct Band {
  std::vector<double> low;  // Equity on each of the state's dates, as is the next.
  std::vector<double> high;
  Json left;  // The first date outside it, and on which side; null if there is none.
};

Band BandOf(const PaperState& state) {
  constexpr double kRounding = 1e-9;
  Band band;
  for (int bars = 0; bars < std::ssize(state.times); ++bars) {
    const Interval range =
        bars == 0 ? Interval{0, 0}
                  : ExpectedRange({state.test_mean, state.test_spread, state.test_bars}, bars);
    band.low.push_back(state.equity.front() * std::exp(range.low));
    band.high.push_back(state.equity.front() * std::exp(range.high));
    const bool below = state.equity[bars] < band.low.back() * (1 - kRounding);
    const bool above = state.equity[bars] > band.high.back() * (1 + kRounding);
    if (band.left.is_null() && (below || above))
      band.left = {{"time", FormatTime(state.times[bars])}, {"side", below ? "below" : "above"}};
  }
  return band;
}

Json SummaryOf(const PaperState& state, const Band& band) {
  const auto change = [](const std::vector<double>& curve) {
    return curve.back() / curve.front() - 1;
  };
  const int next = std::max<int>(kFirstJudged, 2 * state.judged_bars);
  Json summary = {
      {"format", kSummaryFormat},
      {"verdict", state.judged_bars == 0 ? "inconclusive" : Text(state.verdict["finding"])},
      {"verdict_reason",
       absl::StrCat(state.judged_bars == 0
                        ? ""
                        : absl::StrCat("The first ", state.judged_bars, " bars were judged. ",
                                       Text(state.verdict["reason"]), " "),
                    "The next verdict comes at ", next, " bars.")},
      {"since", FormatTime(state.times.front())},
      {"last", FormatTime(state.times.back())},
      {"bars", state.times.size() - 1},
      {"equity", state.equity.back()},
      {"total_return", change(state.equity)},
      {"buy_and_hold_return", change(state.buy_and_hold)},
      {"expected_low", change(band.low)},
      {"expected_high", change(band.high)},
      {"left_range", band.left},
      {"walks_trained", state.models.size()},
      {"notes", state.notes},
      {"decisions", Json::array()}};
  for (const auto& [name, symbol] : state.symbols) {
    summary["decisions"].push_back({{"symbol", name},
                                    {"time", FormatTime(symbol.times.back())},
                                    {"held", Number(symbol.strategy.part.account.stance.position)},
                                    {"position", Number(symbol.decided.position)}});
  }
  return summary;
}

std::string Expectation(const Json& summary) {
  const Json& left = summary["left_range"];
  return absl::StrCat("In ", Show(summary["bars"], Unit::kCount),
                      summary["bars"] == 1 ? " bar" : " bars", " since ", Text(summary["since"]),
                      " the strategy returned ", Show(summary["total_return"], Unit::kChange),
                      ", and buy-and-hold ", Show(summary["buy_and_hold_return"], Unit::kChange),
                      ". The test led one to expect ", Show(summary["expected_low"], Unit::kChange),
                      " to ", Show(summary["expected_high"], Unit::kChange),
                      left.is_null()
                          ? ", and it has stayed within that range."
                          : absl::StrCat(". It left the expected range on ", Text(left["time"]),
                                         ", going ", Text(left["side"]), " it."));
}

// In a large basket, `changes_only` leaves out the symbols that have no order.
TextTable DecisionsTable(const Json& summary, bool changes_only) {
  TextTable table = {{"Symbol", "Last bar", "Held", "Next"}};
  for (const Json& each : summary["decisions"]) {
    if (changes_only && each["held"] == each["position"]) continue;
    table.push_back({Text(each["symbol"]), Text(each["time"]), PositionInWords(each["held"]),
                     PositionInWords(each["position"])});
  }
  if (summary["decisions"].size() == 1) {
    for (Strings& row : table) row.erase(row.begin());
  }
  return table;
}

absl::Status WriteIfChanged(const std::filesystem::path& path, const std::string& text) {
  return ReadFile(path, text.size()).value_or("") == text ? absl::OkStatus()
                                                          : WriteFile(path, text);
}

}  // namespace

bool JudgeIfDue(const Universe& universe, Journal& journal) {
  PaperState& state = journal.state();
  const auto bars = static_cast<int>(std::bit_floor(state.times.size() - 1));
  if (std::cmp_less(bars, kFirstJudged) || bars == state.judged_bars) return false;
  const absl::StatusOr<Verdict> verdict = JudgeFirstBars(universe, journal, bars);
  state.judged_bars = bars;
  state.verdict = {{"finding", NameOf(verdict.ok() ? verdict->finding : Finding::kInconclusive)},
                   {"reason", verdict.ok() ? verdict->reason
                                           : absl::StrCat("The journal no longer fits the prices: ",
                                                          verdict.status().message(), ".")}};
  return true;
}

absl::StatusOr<std::string> WritePaperReport(const std::string& name, Journal& journal) {
  constexpr int kMostPoints = 25'000;
  constexpr size_t kLatestNotes = 5;
  constexpr size_t kLargeBasket = 20;
  const PaperState& state = journal.state();
  const Band band = BandOf(state);
  const Json summary = SummaryOf(state, band);
  Strings notes;
  for (const std::string& note :
       std::span(state.notes).last(std::min(state.notes.size(), kLatestNotes)))
    notes.push_back(note + ".");

  const std::vector<int> places = PlacesToChart({state.equity}, kMostPoints);
  Json charts = {{"equity",
                  {{"strategy", ValuesAt(state.equity, places)},
                   {"buy_and_hold", ValuesAt(state.buy_and_hold, places)}}},
                 {"low", ValuesAt(band.low, places)},
                 {"high", ValuesAt(band.high, places)}};
  for (const int place : places) charts["times"].push_back(state.times[place]);
  const bool left = !band.left.is_null();
  const Json fields = {
      {"finding", left && band.left["side"] == "below" ? "no_edge" : Text(summary["verdict"])},
      {"verdict", left ? "Outside the expected range" : "Within the expected range"},
      {"reason", absl::StrCat("The verdict on paper is: ",
                              absl::AsciiStrToLower(Words(Text(summary["verdict"]))), ". ",
                              Text(summary["verdict_reason"]))},
      {"expectation", Expectation(summary)},
      {"file", name},
      {"notes", notes},
      {"headline",
       {{"Strategy", Show(summary["total_return"], Unit::kChange),
         "equity " + Show(summary["equity"], Unit::kMoney)},
        {"Buy and hold", Show(summary["buy_and_hold_return"], Unit::kChange), ""}}},
      {"decisions", DecisionsTable(summary, false)}};
  ABSL_RETURN_IF_ERROR(WriteIfChanged(journal.folder() / kReportFile, PaperHtml(fields, charts)));
  ABSL_RETURN_IF_ERROR(WriteIfChanged(journal.folder() / kSummaryFile, JsonText(summary)));

  const bool large = state.symbols.size() > kLargeBasket;
  return absl::StrCat(Aligned(DecisionsTable(summary, large)),
                      large ? "The other symbols keep their positions.\n" : "", "\n",
                      Expectation(summary), "\n", Printable(Text(fields["reason"])), "\n");
}

}  // namespace apex
