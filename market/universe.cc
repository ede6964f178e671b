#include "market/universe.h"

#include <algorithm>

#include "common/text.h"
#include "market/checks/faults.h"
#include "market/features/features.h"
#include "market/parallel.h"
#include "market/trading/action_space.h"

namespace apex {
namespace {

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
    if (own == calendar.time) continue;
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

FeatureSet Universe::features() const {
  FeatureSet set{settings_, {}};
  for (const Market& market : markets) set.tables.push_back(market.features);
  return set;
}

Strings Universe::NextCloseSymbols() const {
  Strings symbols;
  for (const Market& market : markets) {
    if (market.fills_at_next_close) symbols.push_back(market.bars.symbol);
  }
  return symbols;
}

absl::Status Universe::About(const Market& market, const absl::Status& status) const {
  return several() ? Within(market.bars.symbol, status) : status;
}

bool SameFrequency(Time a, Time b) { return 4 * std::max(a, b) <= 5 * std::min(a, b); }

absl::StatusOr<Universe> Universe::Make(std::vector<Bars> series, const Settings& given,
                                        const UniverseOptions& options) {
  // The longest series shows the frequency best.
  const auto longest = std::ranges::max_element(series, {}, &Bars::size);
  const std::string guide = longest->symbol;
  const bool several = series.size() > 1;
  const Time interval = several ? TypicalInterval(*longest, longest->all()) : 0;
  constexpr int kTellsItsFrequency = 6;
  Universe universe;
  universe.features_ = options.features;
  Settings& settings = universe.settings_;
  std::erase_if(series, [&](const Bars& bars) {
    const bool unusable = several && bars.size() < kTellsItsFrequency && bars.symbol != guide;
    if (unusable) universe.left_out.push_back(bars.symbol);
    return unusable;
  });
  ABSL_ASSIGN_OR_RETURN(settings, ResolveSettings(series.front(), given));
  const Settings for_markets = options.features ? settings : WithoutFeatures(settings);

  const auto make = [&](Bars& bars) -> absl::StatusOr<Market> {
    const std::string symbol = bars.symbol;
    if (const Time own = several ? TypicalInterval(bars, bars.all()) : 0;
        !SameFrequency(own, interval)) {
      return BadInput(symbol, " has bars ", FormatInterval(own), " apart, and ", guide, " ",
                      FormatInterval(interval), "; one policy needs one frequency");
    }
    absl::StatusOr<Market> market = MakeMarket(std::move(bars), for_markets);
    if (!market.ok()) return several ? Within(symbol, market.status()) : market.status();
    if (!settings.market_fill && std::ranges::count(options.next_close_symbols, symbol) > 0) {
      market->FillAtNextClose();
    }
    return market;
  };
  std::vector<absl::StatusOr<Market>> made(series.size());
  // TA-Lib does not promise to be safe on several threads.
  ForEachTask(static_cast<int>(series.size()), for_markets.features_indicators.empty(),
              [&](int i) { made[i] = make(series[i]); });
  for (absl::StatusOr<Market>& market : made) {
    ABSL_ASSIGN_OR_RETURN(universe.markets.emplace_back(), std::move(market));
  }
  universe.calendar = JoinTimes(universe.markets);
  Span evidence;
  if (options.dates_that_settle_the_fill) {
    ABSL_ASSIGN_OR_RETURN(evidence, options.dates_that_settle_the_fill(universe));
  }
  universe.fill_note_ = universe.SettleFill(evidence);
  return universe;
}

std::string Universe::SettleFill(Span evidence) {
  if (settings_.market_style == Style::kIntraday) {
    const bool midnight = settings_.data_day_start == "00:00";
    return absl::StrCat("in at the day's open, out at its close",
                        midnight ? "" : "; a day starts at " + settings_.data_day_start);
  }
  if (settings_.market_fill == Fill::kClose) {
    return "close (optimistic: it trades at the price that the agent has just seen)";
  }
  if (settings_.market_fill) return std::string(NameOf(*settings_.market_fill));
  std::string first_cause;
  for (Market& market : markets) {
    const std::string cause = WhyNotAtTheOpen(market, RowsOn(market, evidence, 0));
    if (cause.empty()) continue;
    market.FillAtNextClose();
    if (first_cause.empty()) {
      first_cause = several() ? absl::StrCat(cause, " in ", market.bars.symbol) : cause;
    }
  }
  const Strings turned = NextCloseSymbols();
  if (turned.size() == markets.size() && !first_cause.empty()) {
    settings_.market_fill = Fill::kNextClose;
    return "next_close, because " + first_cause;
  }
  return absl::StrCat("next_open (or that bar's close, where an open only repeats the last close)",
                      turned.empty() ? "" : "; next_close for " + Listed(turned),
                      first_cause.empty() ? "" : ", because " + first_cause);
}

Span Universe::TradableRows(const Market& market, Span dates) const {
  const int history = market.features.first_row + ActionSpace(settings_).lead_rows();
  const Span rows = RowsOn(market, dates, features_ ? history : 0);
  return rows.size() >= 2 ? rows : Span{};
}

absl::Status Universe::CheckDates(std::span<const Span> spans) const {
  UsedFaults faults;
  absl::Status tradable;
  for (const Market& market : markets) {
    const int history = features_ ? market.features.first_row : 0;
    for (const Span dates : spans) {
      const Span rows = RowsOn(market, dates, history);
      if (rows.size() == 0) continue;
      faults.Add(market.bars, rows, history);
      tradable.Update(About(market, CheckTradable(market, rows, settings_)));
    }
  }
  ABSL_RETURN_IF_ERROR(faults.Refusal(settings_));
  return tradable;
}

}  // namespace apex
