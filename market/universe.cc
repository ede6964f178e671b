#include "market/universe.h"

#include <algorithm>
#include <map>

#include "market/reader/price_file.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

Bars JoinTimes(const std::vector<Market>& markets) {
  Bars calendar;
  for (const Market& market : markets) {
    // Vendors stamp one day at different hours, and a split must not fall between them.
    const bool by_day = markets.size() > 1 && IsDailyOrLonger(market.file_interval);
    std::vector<Time> own = market.bars.time;
    if (by_day) {
      for (Time& time : own) time = FloorTo(time, kDay);
    }
    // A clock that was put back repeats an hour, and a lone market keeps both.
    if (markets.size() == 1) {
      calendar.time = std::move(own);
      break;
    }
    std::ranges::sort(own);
    std::vector<Time> joined;
    std::ranges::set_union(calendar.time, own, std::back_inserter(joined));
    joined.erase(std::ranges::unique(joined).begin(), joined.end());
    calendar.time = std::move(joined);
  }
  return calendar;
}

}  // namespace

Span Universe::RowsOn(const Market& market, Span dates, int earliest) const {
  const auto row_on = [&](int date) {
    if (!several()) return date;
    return date < calendar.size() ? market.bars.RowAt(calendar.time[date]) : market.bars.size();
  };
  const int end = row_on(dates.end);
  return {std::min(std::max(row_on(dates.begin), earliest), end), end};
}

std::vector<int> Universe::DatesOf(const Market& market, Span rows, int origin) const {
  std::vector<int> dates;
  dates.reserve(rows.size());
  int date = several() ? origin : rows.begin;
  for (int row = rows.begin; row < rows.end; ++row) {
    if (!several()) date = row;
    while (several() && date + 1 < calendar.size() &&
           calendar.time[date + 1] <= market.bars.time[row]) {
      ++date;
    }
    dates.push_back(date - origin);
  }
  return dates;
}

int Universe::FirstDate() const {
  int first = calendar.size();
  for (const Market& market : markets) {
    const int row = market.features.first_row;
    if (row < market.bars.size()) first = std::min(first, DatesOf(market, {row, row + 1}, 0)[0]);
  }
  return first;
}

absl::Status Universe::About(const Market& market, const absl::Status& status) const {
  return several() ? Within(market.bars.symbol, status) : status;
}

std::string NameOfFile(const fs::path& path) {
  return (path.extension() == ".gz" ? path.stem() : path).stem();
}

absl::StatusOr<std::vector<Bars>> ReadSymbols(const Paths& paths, const Settings& settings) {
  std::map<std::string, std::pair<Bars, fs::path>> by_symbol;
  for (const fs::path& path : paths) {
    ABSL_ASSIGN_OR_RETURN(PriceFile file, ReadPriceFile(path, settings));
    for (Bars& bars : file.series) {
      if (bars.symbol.empty() && paths.size() + file.series.size() > 2) {
        bars.symbol = NameOfFile(path);
      }
      const auto [place, fresh] = by_symbol.try_emplace(bars.symbol, Bars(), path);
      if (!fresh) {
        return BadInput(place->second.second.string(), " and ", path.string(), " both hold ",
                        bars.symbol, "; give each symbol once. A file that names no symbol goes ",
                        "by its own name");
      }
      place->second.first = std::move(bars);
    }
  }
  std::vector<Bars> series;
  series.reserve(by_symbol.size());
  for (auto& [symbol, entry] : by_symbol) series.push_back(std::move(entry.first));
  return series;
}

bool SameFrequency(Time a, Time b) { return 4 * std::max(a, b) <= 5 * std::min(a, b); }

absl::StatusOr<Universe> MakeUniverse(std::vector<Bars> series, Settings& settings) {
  // The longest is the surest guide to the frequency, which settles the features' auto settings.
  const auto longest = std::ranges::max_element(series, {}, &Bars::size);
  const std::string guide = longest->symbol;
  const bool several = series.size() > 1;
  const Time interval = several ? TypicalInterval(*longest, longest->all()) : 0;
  constexpr int kTellsItsFrequency = 6;
  Universe universe;
  for (Bars& bars : series) {
    if (several && bars.size() < kTellsItsFrequency && bars.symbol != guide) {
      universe.left_out.push_back(bars.symbol);
      continue;
    }
    const std::string symbol = bars.symbol;
    if (const Time own = several ? TypicalInterval(bars, bars.all()) : 0;
        !SameFrequency(own, interval)) {
      return BadInput(symbol, " has bars ", FormatInterval(own), " apart, and ", guide, " ",
                      FormatInterval(interval), "; one policy needs one frequency");
    }
    absl::StatusOr<Market> market = MakeMarket(std::move(bars), settings);
    if (!market.ok()) return several ? Within(symbol, market.status()) : market.status();
    universe.markets.push_back(*std::move(market));
  }
  universe.calendar = JoinTimes(universe.markets);
  return universe;
}

std::string SettleFill(Universe& universe, Span evidence, Settings& settings) {
  const bool was_set = settings.market_fill.has_value();
  std::string words;
  for (Market& market : universe.markets) {
    words = SettleFill(market, universe.RowsOn(market, evidence, 0), settings);
    if (was_set || !settings.market_fill) continue;
    for (Market& each : universe.markets) each.prices.entry = each.bars.close;
    return universe.several() ? absl::StrCat(words, " in ", market.bars.symbol) : words;
  }
  return words;
}

absl::Status CheckDates(const Universe& universe, Span dates, const Settings& settings,
                        bool features) {
  for (const Market& market : universe.markets) {
    const int history = features ? market.features.first_row : 0;
    const Span rows = universe.RowsOn(market, dates, history);
    if (rows.size() == 0) continue;
    ABSL_RETURN_IF_ERROR(universe.About(market, CheckFaults(market.bars, rows, history)));
    ABSL_RETURN_IF_ERROR(universe.About(market, CheckTradable(market, rows, settings)));
  }
  return absl::OkStatus();
}

}  // namespace apex
