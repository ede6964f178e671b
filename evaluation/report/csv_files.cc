#include "evaluation/report/csv_files.h"

#include <format>
#include <iterator>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "common/text.h"

namespace apex {
namespace {

constexpr std::string_view kEquityHeader = "time,target,position,equity,buy_and_hold\n";

std::string EquityCsv(const Bars& bars, const Track& strategy, const Track& buy_and_hold) {
  std::string csv(kEquityHeader);
  for (int i = 0; i < strategy.span.size(); ++i) {
    std::format_to(std::back_inserter(csv), "{},{},{},{:.14g},{:.14g}\n",
                   bars.Label(strategy.span.begin + i), strategy.target[i], strategy.position[i],
                   strategy.equity[i], buy_and_hold.equity[i]);
  }
  return csv;
}

// The mean over the sleeves of their latest value, on each date.
std::vector<double> MeanOver(const Portfolio& portfolio, const Tracks& tracks,
                             std::vector<int8_t> Track::* column) {
  std::vector<double> means(portfolio.dates.size());
  for (size_t i = 0; i < tracks.size(); ++i) {
    const std::vector<int>& dates = portfolio.sleeves[i].dates;
    for (size_t row = 0; row < dates.size(); ++row) {
      const int until = row + 1 < dates.size() ? dates[row + 1] : dates[row] + 1;
      for (int date = dates[row]; date < until; ++date) means[date] += (tracks[i]->*column)[row];
    }
  }
  for (double& mean : means) mean /= static_cast<double>(tracks.size());
  return means;
}

std::string PortfolioCsv(const Portfolio& portfolio, const Book& strategy,
                         const Book& buy_and_hold) {
  const std::vector<double> target = MeanOver(portfolio, strategy.parts, &Track::target);
  const std::vector<double> position = MeanOver(portfolio, strategy.parts, &Track::position);
  std::string csv(kEquityHeader);
  for (int i = 0; i < portfolio.dates.size(); ++i) {
    std::format_to(std::back_inserter(csv), "{},{:.6g},{:.6g},{:.14g},{:.14g}\n",
                   portfolio.universe->calendar.Label(portfolio.dates.begin + i), target[i],
                   position[i], strategy.whole.equity[i], buy_and_hold.whole.equity[i]);
  }
  return csv;
}

std::string TradesCsv(const Bars& bars, const Track& track) {
  std::string csv = "entry_time,exit_time,side,units,entry_price,exit_price,costs,profit\n";
  for (const Trade& trade : track.trades) {
    std::format_to(std::back_inserter(csv), "{},{},{},{:.14g},{},{},{:.12g},{:.12g}\n",
                   bars.Label(trade.entry_row), bars.Label(trade.exit_row),
                   trade.position > 0 ? "long" : "short", trade.units, trade.entry_price,
                   trade.exit_price, trade.costs, trade.profit);
  }
  return csv;
}

// The sleeves' tables one after another, under a first column that names the symbol.
template <typename TableOf>
std::string LongTable(const Portfolio& portfolio, TableOf table_of) {
  if (!portfolio.universe->several()) return table_of(0);
  std::string csv;
  for (size_t i = 0; i < portfolio.sleeves.size(); ++i) {
    const std::string symbol = CsvCell(portfolio.sleeves[i].market->bars.symbol);
    const std::string table = table_of(i);
    bool header = true;
    for (const std::string_view line : absl::StrSplit(table, '\n', absl::SkipEmpty())) {
      if (!header || i == 0) absl::StrAppend(&csv, header ? "symbol" : symbol, ",", line, "\n");
      header = false;
    }
  }
  return csv;
}

}  // namespace

std::string CsvCell(std::string_view text) {
  std::string cell = Printable(text);
  if (!cell.empty() && absl::StrContains("=+-@ ", cell.front())) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\n") == std::string::npos) return cell;
  // A spreadsheet that splits at semicolons ignores these quotes, so text after a semicolon must be
  // made safe too.
  return absl::StrCat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}, {";", ";'"}, {"\n", " "}}),
                      "\"");
}

absl::Status WriteCsvFiles(const std::filesystem::path& folder, const Portfolio& portfolio,
                           const std::vector<TestRecord>& records, const Book& strategy,
                           const Book& buy_and_hold) {
  const auto bars = [&](size_t i) -> const Bars& { return portfolio.sleeves[i].market->bars; };
  const bool several = portfolio.universe->several();
  if (several) {
    ABSL_RETURN_IF_ERROR(
        WriteFile(folder / kEquityFile, PortfolioCsv(portfolio, strategy, buy_and_hold)));
  }
  ABSL_RETURN_IF_ERROR(WriteFile(
      folder / (several ? kSymbolEquityFile : kEquityFile), LongTable(portfolio, [&](size_t i) {
        return EquityCsv(bars(i), *strategy.parts[i], *buy_and_hold.parts[i]);
      })));
  ABSL_RETURN_IF_ERROR(WriteFile(folder / kTradesFile, LongTable(portfolio, [&](size_t i) {
                                   return TradesCsv(bars(i), *strategy.parts[i]);
                                 })));
  if (records.front().votes_csv.empty()) return absl::OkStatus();
  return WriteFile(folder / kVotesFile,
                   LongTable(portfolio, [&](size_t i) { return records[i].votes_csv; }));
}

}  // namespace apex
