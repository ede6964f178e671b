#include "evaluation/csv_files.h"

#include <format>
#include <iterator>

#include "common/files.h"

namespace apex {
namespace {

std::string EquityCsv(const Bars& bars, const Track& strategy, const Track& buy_and_hold) {
  std::string csv = "time,target,position,equity,buy_and_hold\n";
  for (int i = 0; i < strategy.span.size(); ++i) {
    std::format_to(std::back_inserter(csv), "{},{},{},{:.14g},{:.14g}\n",
                   bars.Label(strategy.span.begin + i), strategy.target[i], strategy.position[i],
                   strategy.equity[i], buy_and_hold.equity[i]);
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

}  // namespace

absl::Status WriteCsvFiles(const std::filesystem::path& folder, const Bars& bars,
                           const TestRecord& record, const Track& buy_and_hold) {
  ABSL_RETURN_IF_ERROR(
      WriteFile(folder / "equity.csv", EquityCsv(bars, record.strategy, buy_and_hold)));
  ABSL_RETURN_IF_ERROR(WriteFile(folder / "trades.csv", TradesCsv(bars, record.strategy)));
  return record.votes_csv.empty() ? absl::OkStatus()
                                  : WriteFile(folder / "votes.csv", record.votes_csv);
}

}  // namespace apex
