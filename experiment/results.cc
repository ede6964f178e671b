#include "experiment/results.h"

#include <algorithm>
#include <deque>
#include <future>

#include "absl/strings/str_join.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "common/text.h"
#include "evaluation/backtest/baselines.h"
#include "evaluation/backtest/random_baseline.h"
#include "evaluation/report/charts.h"
#include "evaluation/report/csv_files.h"
#include "evaluation/report/report.h"
#include "evaluation/report/summary_parts.h"
#include "evaluation/report/tables.h"
#include "experiment/trials.h"
#include "market/checks/suspicions.h"

namespace apex {
namespace {

constexpr int kSummaryFormat = 1;

// Adds up one track of each sleeve's record.
template <typename TrackOf>
Book BookOf(std::string name, const Portfolio& portfolio, TrackOf track_of) {
  Tracks parts;
  for (size_t i = 0; i < portfolio.sleeves.size(); ++i) parts.push_back(&track_of(i));
  return {std::move(name), portfolio.Sum(parts), parts};
}

class Baselines {
 public:
  explicit Baselines(const Portfolio& portfolio)
      : portfolio_(portfolio), rules_(portfolio.sleeve_settings) {}

  // The book refers to tracks that this object keeps.
  template <typename Policy, typename... More>
  Book Run(const char* name, Policy policy, More... more) {
    return BookOf(name, portfolio_, [&](size_t i) -> const Track& {
      const Sleeve& sleeve = portfolio_.sleeves[i];
      return tracks_.emplace_back(policy(sleeve.market->prices, rules_, sleeve.rows, more...));
    });
  }

 private:
  const Portfolio& portfolio_;
  Rules rules_;
  std::deque<Track> tracks_;
};

Json EnsemblesJson(const Portfolio& portfolio, const std::vector<TestRecord>& records,
                   const Yardstick& yardstick) {
  Json ensembles = Json::array();
  for (size_t rule = 0; rule < records.front().rules.size(); ++rule) {
    const Book book = BookOf(
        "", portfolio, [&](size_t i) -> const Track& { return records[i].rules[rule].second; });
    ensembles.push_back(EnsembleJson(records.front().rules[rule].first, Measure(book, yardstick),
                                     yardstick.actions.style()));
  }
  return ensembles;
}

std::vector<double> SeedReturns(const std::vector<TestRecord>& records) {
  std::vector<double> returns(records.front().seeds.size());
  for (const TestRecord& record : records) {
    for (size_t seed = 0; seed < returns.size(); ++seed) {
      const Track& track = record.seeds[seed];
      returns[seed] += ReturnOver(track, track.span) / static_cast<double>(records.size());
    }
  }
  return returns;
}

// Picking the best of N symbols is N tries, so their verdicts share the trial's level.
Json SymbolsJson(const Portfolio& portfolio, const std::vector<Evidence>& evidence,
                 const Book& buy_and_hold, Circumstances circumstances) {
  const Settings& settings = portfolio.sleeve_settings;
  circumstances.peers = static_cast<int>(portfolio.sleeves.size());
  Json symbols = Json::array();
  for (size_t i = 0; i < portfolio.sleeves.size(); ++i) {
    const auto& [market, rows, dates] = portfolio.sleeves[i];
    const Yardstick yardstick(market->bars, rows, settings);
    const Track& track = evidence[i].track;
    const Verdict verdict = Judge({evidence[i]}, settings, yardstick, circumstances);
    Json& entry = symbols.emplace_back(Json{{"symbol", market->bars.symbol},
                                            {"verdict", NameOf(verdict.finding)},
                                            {"verdict_reason", verdict.reason}});
    entry.update(SpanJson(market->bars, rows));
    entry["strategy"] = MeasuresJson(Measure(track, yardstick));
    entry["buy_and_hold"] = MeasuresJson(Measure(*buy_and_hold.parts[i], yardstick));
  }
  return symbols;
}

// The dates that were trained, validated or tested on.
Span UsedDates(const Portfolio& portfolio, const Results& results) {
  return {results.walks.empty() ? portfolio.dates.begin : results.walks[0].walk.train.begin,
          portfolio.dates.end};
}

// One line for each kind of remark, however many symbols have it.
class RemarkLines {
 public:
  void Add(const std::string& symbol, const std::vector<Remark>& remarks) {
    for (const auto& [what, times] : remarks) {
      const auto kind = std::ranges::find(kinds_, what, &Remark::what) - kinds_.begin();
      if (kind == std::ssize(kinds_)) {
        kinds_.push_back({what, {}});
        symbols_.emplace_back();
      }
      kinds_[kind].times.insert(kinds_[kind].times.end(), times.begin(), times.end());
      if (!symbol.empty()) symbols_[kind].push_back(symbol);
    }
  }

  Strings Lines() const {
    Strings lines = Describe(kinds_);
    for (size_t kind = 0; kind < lines.size(); ++kind) {
      if (!symbols_[kind].empty()) absl::StrAppend(&lines[kind], ", in ", Listed(symbols_[kind]));
    }
    return lines;
  }

 private:
  std::vector<Remark> kinds_;
  std::vector<Strings> symbols_;
};

Json DataJson(const Portfolio& portfolio, const Results& results) {
  const Universe& universe = *portfolio.universe;
  const Span used = UsedDates(portfolio, results);
  RemarkLines suspicious;
  RemarkLines applied;
  Strings untested = universe.left_out;
  for (const Market& market : universe.markets) {
    const std::string& symbol = market.bars.symbol;
    const std::string name = universe.several() ? symbol : "";
    suspicious.Add(name, Suspicions(market.bars, universe.RowsOn(market, used, 0)));
    applied.Add(name, market.bars.applied);
    if (std::ranges::count(portfolio.sleeves, &market, &Sleeve::market) == 0) {
      untested.push_back(symbol);
    }
  }
  Json data = SpanJson(universe.calendar, universe.calendar.all());
  data.update({{"file", results.prices.size() == 1 ? results.prices[0].filename().string()
                                                   : absl::StrCat(results.prices.size(), " files")},
               {"symbol", universe.several() ? "" : universe.markets[0].bars.symbol},
               {"symbols", universe.markets.size()},
               {"untested", untested},
               {"suspicious", suspicious.Lines()},
               {"applied", applied.Lines()},
               {"interval", FormatInterval(universe.markets[0].file_interval)}});
  return data;
}

}  // namespace

absl::StatusOr<std::string> WriteResults(const std::filesystem::path& folder,
                                         const Portfolio& portfolio, const Results& results) {
  const Bars& calendar = portfolio.universe->calendar;
  const Settings& settings = portfolio.universe->settings();
  const std::vector<TestRecord>& records = results.records;
  const Rules rules(settings);
  const Yardstick yardstick(calendar, portfolio.dates, settings);
  Baselines baselines(portfolio);
  const Book strategy =
      BookOf("strategy", portfolio, [&](size_t i) -> const Track& { return records[i].strategy; });
  const Book buy_and_hold = baselines.Run("buy_and_hold", BuyAndHold);

  // On a long test these take seconds, and need nothing from the verdict.
  auto csv_files =
      std::async([&] { return WriteCsvFiles(folder, portfolio, records, strategy, buy_and_hold); });
  auto ensembles = std::async([&] { return EnsemblesJson(portfolio, records, yardstick); });

  const Measures measures = Measure(strategy, yardstick);
  std::optional<Trial> trial;
  if (results.is_trial) {
    ABSL_ASSIGN_OR_RETURN(trial, CountTrial(folder, portfolio, strategy.parts, measures.sharpe));
  }
  const Circumstances circumstances{
      .trial = trial ? trial->number : 1, .overlap = results.overlap, .doubt = results.doubt};
  std::vector<Evidence> evidence;
  for (size_t i = 0; i < records.size(); ++i) {
    const Sleeve& sleeve = portfolio.sleeves[i];
    const Span used = portfolio.universe->RowsOn(*sleeve.market, UsedDates(portfolio, results), 0);
    evidence.push_back({records[i].strategy, *sleeve.market, sleeve.dates, used.begin});
  }
  const Verdict verdict = Judge(evidence, portfolio.sleeve_settings, yardstick, circumstances);

  std::vector<Book> books = {strategy, buy_and_hold};
  if (!rules.actions.carries_positions())
    books.push_back(baselines.Run("long_every_day", Constant, 1));
  books.push_back(baselines.Run("moving_average", MovingAverage));
  std::vector<Track> random;
  if (!std::isnan(verdict.gain)) {
    random = RandomBaseline(portfolio, strategy.parts);
    books.push_back(
        BookOf("random_timing", portfolio, [&](size_t i) -> const Track& { return random[i]; }));
  }
  books.push_back(baselines.Run("cash", Constant, 0));

  Json summary = {{"format", kSummaryFormat},
                  {"verdict", NameOf(verdict.finding)},
                  {"verdict_reason", verdict.reason},
                  {"strategy", results.strategy},
                  {"data", DataJson(portfolio, results)},
                  {"market",
                   {{"style", NameOf(rules.actions.style())},
                    {"fill", NameOf(rules.fill)},
                    {"fill_note", portfolio.universe->fill_note()},
                    {"cost_bps", settings.market_cost_bps},
                    {"contract_cost", rules.contract_cost},
                    {"capital", rules.capital}}},
                  {"test", SpanJson(calendar, portfolio.dates)}};
  Json& test = summary["test"];
  test.update({{"bars_per_year", yardstick.bars_per_year},
               {"overlaps_training", !results.overlap.empty()}});
  if (results.rule) test.update(RuleJson(*results.rule, rules.actions.style()));
  for (const Book& book : books) {
    test[book.name] = MeasuresJson(&book == books.data() ? measures : Measure(book, yardstick));
  }
  if (portfolio.universe->several()) {
    summary["symbols"] = SymbolsJson(portfolio, evidence, buy_and_hold, circumstances);
  }
  summary["evidence"] =
      EvidenceJson(verdict, strategy.whole, yardstick, circumstances.trial,
                   trial ? trial->sharpes : std::vector<double>(), SeedReturns(records));
  summary["ensembles"] = ensembles.get();
  summary["walks"] = Json::array();
  for (const auto& [walk, rule] : results.walks) {
    summary["walks"].push_back(WalkJson(calendar, walk, strategy.whole, buy_and_hold.whole));
    summary["walks"].back().update(RuleJson(rule, rules.actions.style()));
  }
  summary.update(results.training);
  if (results.refit) summary["refit"] = RefitJson(*results.refit, strategy, rules.actions.style());
  if (trial) summary["look"] = trial->record;

  ABSL_RETURN_IF_ERROR(
      WriteFile(folder / kReportFile,
                ReportHtml(summary, ChartData(portfolio, books, yardstick), PlainToml(settings))));
  ABSL_RETURN_IF_ERROR(csv_files.get());
  ABSL_RETURN_IF_ERROR(WriteFile(folder / kSummaryFile, JsonText(summary)));
  return SummaryText(summary);
}

}  // namespace apex
