#include "experiment/conditions.h"

#include <algorithm>

#include "common/text.h"
#include "evaluation/report/summary_parts.h"
#include "market/checks/suspicions.h"
#include "market/parallel.h"

namespace apex {
namespace {

// The most that the orders on any date asked for, long and short together, as a share of the
// equity.
double LargestExposure(const Portfolio& portfolio, const Book& book) {
  std::vector<double> sums(portfolio.dates.size());
  for (size_t i = 0; i < book.parts.size(); ++i) {
    const std::vector<int>& dates = portfolio.sleeves[i].dates;
    for (size_t row = 0; row < dates.size(); ++row)
      sums[dates[row]] += std::abs(book.parts[i].weight[row]);
  }
  return std::ranges::max(sums) /
         (book.pooling == Pooling::kSeparate ? static_cast<double>(book.parts.size()) : 1);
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

}  // namespace

Json DataJson(const Portfolio& portfolio, const Paths& prices, Span used) {
  const Universe& universe = *portfolio.universe;
  RemarkLines suspicious;
  RemarkLines applied;
  Strings untested = universe.left_out;
  std::vector<std::vector<Remark>> suspicions(universe.markets.size());
  ForEachTask(static_cast<int>(suspicions.size()), true, [&](int i) {
    suspicions[i] =
        Suspicions(universe.markets[i].bars, universe.RowsOn(universe.markets[i], used, 0));
  });
  for (size_t i = 0; const Market& market : universe.markets) {
    const std::string& symbol = market.bars.symbol;
    const std::string name = universe.several() ? symbol : "";
    suspicious.Add(name, suspicions[i++]);
    applied.Add(name, market.bars.applied);
    if (std::ranges::count(portfolio.sleeves, &market, &Sleeve::market) == 0) {
      untested.push_back(symbol);
    }
  }
  Json data = SpanJson(universe.calendar, universe.calendar.all());
  data.update({{"file", prices.size() == 1 ? prices[0].filename().string()
                                           : absl::StrCat(prices.size(), " files")},
               {"symbol", universe.several() ? "" : universe.markets[0].bars.symbol},
               {"symbols", universe.markets.size()},
               {"untested", untested},
               {"suspicious", suspicious.Lines()},
               {"applied", applied.Lines()},
               {"interval", FormatInterval(universe.markets[0].file_interval)}});
  return data;
}

Json MarketJson(const Portfolio& portfolio, Strategy::Kind kind, const Book& book) {
  const Universe& universe = *portfolio.universe;
  const Settings& settings = universe.settings();
  const Rules rules(settings);
  return {{"style", NameOf(rules.actions.style())},
          {"fill", NameOf(rules.fill)},
          {"fill_note", universe.fill_note()},
          {"next_close_symbols", settings.market_fill ? Strings() : universe.NextCloseSymbols()},
          {"cost_bps", settings.market_cost_bps},
          {"contract_cost", rules.contract_cost},
          {"spread_column", settings.market_spread_column},
          {"funding_column", settings.market_funding_column},
          {"borrow_rate", rules.borrow_rate},
          {"cash_rate", rules.cash_rate},
          {"capital", rules.capital},
          {"targets_are_weights", kind == Strategy::Kind::kWeights},
          {"one_account", book.pooling != Pooling::kSeparate},
          {"volatility", settings.sizing_volatility},
          {"rebalance", rules.rebalance},
          {"largest_exposure", LargestExposure(portfolio, book)}};
}

}  // namespace apex
