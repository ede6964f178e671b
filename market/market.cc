#include "market/market.h"

#include <algorithm>

#include "market/checks/untradable.h"
#include "market/features/features.h"
#include "market/trading/terms.h"
#include "market/trading_days.h"

namespace apex {
namespace {

// Where a position that entered at the day's open leaves: at the stop, at the first price after a
// gap through it, or at the close. `side` is 1 for long and -1 for short.
double ExitPrice(const Bars& file, Span day, int side, double stop_loss) {
  const double stop = file.open[day.begin] * (1 - side * stop_loss);
  const auto hits = [&](double price) { return price > 0 && side * (price - stop) <= 0; };
  for (int row = day.begin; row < day.end && stop_loss > 0; ++row) {
    if (hits(file.open[row])) return file.open[row];
    if (hits(side > 0 ? file.low[row] : file.high[row]) || hits(file.close[row])) return stop;
  }
  return file.close[day.end - 1];
}

Prices::Column SwingEntries(const Market& market, std::optional<Fill> fill) {
  if (fill.value_or(Fill::kNextOpen) != Fill::kNextOpen) return market.prices.close;
  std::vector<double> entry = market.bars.close;
  for (int row = 0; row < market.bars.size(); ++row) {
    if (fill || market.opens[row] == Open::kReal) entry[row] = market.bars.open[row];
  }
  return entry;
}

}  // namespace

absl::StatusOr<Settings> ResolveSettings(const Bars& file, Settings settings) {
  const bool intraday = settings.market_style == Style::kIntraday;
  if (settings.data_day_start == "auto") {
    settings.data_day_start = intraday ? UsualDayStart(file, settings.data_stamps) : "00:00";
  }
  ABSL_ASSIGN_OR_RETURN(const TradingClock clock, TradingClock::Make(settings, file));
  const bool hourly = intraday && clock.interval() <= kHour;
  settings.features_hours = settings.features_hours.value_or(hourly ? 8 : 0);
  settings.train_method = UsesRecipes(settings) ? Method::kRecipes : Method::kPlain;
  settings.features_days = settings.features_days.value_or(intraday ? 5 : 0);
  return settings;
}

absl::StatusOr<Market> MakeMarket(Bars file, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const TradingClock clock, TradingClock::Make(settings, file));
  Market market;
  market.file_interval = clock.interval();
  market.last_stamp = file.time.back();
  std::vector<Open> opens = JudgeOpens(file, clock.interval());
  const std::optional<Bars> lifted =
      settings.market_point_value > 0 ? LiftAboveZero(file) : std::nullopt;
  const Bars& seen = lifted ? *lifted : file;

  if (settings.market_style == Style::kSwing) {
    ABSL_ASSIGN_OR_RETURN(market.features, ComputeFeatures(seen, seen, clock, settings));
    market.bars = std::move(file);
    market.opens = std::move(opens);
  } else {
    if (clock.interval() > kDay + kHour) {
      return BadInput("intraday style needs bars of a day or less, and these are ",
                      FormatInterval(clock.interval()), " apart");
    }
    Periods days = JoinBars(file, clock, kDay);
    ABSL_ASSIGN_OR_RETURN(
        market.features,
        ComputeFeatures(seen, lifted ? JoinBars(seen, clock, kDay).bars : days.bars, clock,
                        settings));
    std::vector<double> long_exit;
    std::vector<double> short_exit;
    for (const Span day : days.parts) {
      market.opens.push_back(opens[day.begin]);
      long_exit.push_back(ExitPrice(file, day, 1, settings.market_stop_loss));
      short_exit.push_back(ExitPrice(file, day, -1, settings.market_stop_loss));
    }
    market.last_day_is_short = LastDayIsShort(file, days);
    market.bars = std::move(days.bars);
    market.prices.long_exit = std::move(long_exit);
    market.prices.short_exit = std::move(short_exit);
  }
  market.prices.close = market.bars.close;
  market.prices.adjustment = market.bars.adjustment;
  market.prices.entry = settings.market_style == Style::kSwing
                            ? SwingEntries(market, settings.market_fill)
                            : Prices::Column(market.bars.open);
  ABSL_RETURN_IF_ERROR(AddTerms(market.bars, settings, market.prices));
  return market;
}

std::string WhyNotAtTheOpen(const Market& market, Span evidence) {
  if (const std::optional<Span> unreal = FindUnrealOpens(market.opens, evidence)) {
    return absl::StrCat("most opens from ", Describe(market.bars, *unreal),
                        " are missing or only repeat a close");
  }
  return OpensAreStale(market.bars, evidence) ? "the opens take back the move of the bar before"
                                              : "";
}

absl::Status CheckOpensToLearn(const Market& market, Span span, const Settings& settings) {
  if (settings.market_style == Style::kSwing || settings.market_fill ||
      !OpensAreStale(market.bars, span)) {
    return absl::OkStatus();
  }
  return BadInput(
      "intraday style enters at the open, but the bars from ", Describe(market.bars, span),
      " have ", kStaleOpens,
      ". Use the prices as they were traded or, if these are, --set market.fill=next_open");
}

absl::Status CheckTradable(const Market& market, Span span, const Settings& settings) {
  const Bars& bars = market.bars;
  const bool intraday = settings.market_style == Style::kIntraday;
  if (intraday && !settings.market_fill) {
    if (const std::optional<Span> unreal = FindUnrealOpens(market.opens, span)) {
      return BadInput("intraday style enters at the open, but most opens from ",
                      Describe(bars, *unreal),
                      " are missing or only repeat a close. Choose other dates or, if the market ",
                      "really opens there, use --set market.fill=next_open");
    }
  }
  for (int row = span.begin; row < span.end; ++row) {
    if (settings.market_fill == Fill::kNextOpen && market.opens[row] == Open::kMissing) {
      return BadInput("market.fill is next_open, but the bar of ", FormatTime(bars.time[row]),
                      " has no open, or one far outside its range; choose other dates, or leave ",
                      "market.fill at auto");
    }
    if (settings.market_stop_loss > 0 && std::min(bars.open[row], bars.low[row]) < 0) {
      return BadInput("market.stop_loss is a share of the price, which is negative on ",
                      FormatTime(bars.time[row]));
    }
    if (settings.market_stop_loss > 0 && bars.open[row] > 0 &&
        (bars.high[row] == 0 || bars.low[row] == 0)) {
      return BadInput("market.stop_loss needs highs and lows, and ", FormatTime(bars.time[row]),
                      " lacks one");
    }
  }
  return absl::OkStatus();
}

}  // namespace apex
