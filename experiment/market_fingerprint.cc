#include "experiment/market_fingerprint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "evaluation/statistics/statistics.h"

namespace apex {
namespace {

constexpr int kMostTimes = 96;

Time IntervalOf(const Portfolio& portfolio) {
  const Sleeve& longest =
      *std::ranges::max_element(portfolio.sleeves, {}, [](auto& each) { return each.rows.size(); });
  return TypicalInterval(longest.market->bars, longest.rows);
}

// The close of the last bar stamped at or before `time`. It is NaN outside the series.
double CloseAt(const Bars& bars, Time time, Time interval) {
  const int row = bars.RowAt(time + 1) - 1;
  return row < 0 || time >= bars.time.back() + interval ? NAN : bars.AdjustedClose(row);
}

// Which of the print's times to compare at, when this run's bars are stamped `lag` later. Each is
// the first on a bar of its own. They are `spacing` or more apart.
std::vector<size_t> ChooseTimes(const std::vector<Time>& times, const Bars& calendar, Time lag,
                                Time spacing) {
  std::vector<size_t> chosen;
  for (size_t i = 0; i < times.size(); ++i) {
    const auto date = [&](size_t at) { return calendar.RowAt(times[at] + lag + 1); };
    if (i > 0 && date(i) == date(i - 1)) continue;
    if (chosen.empty() || times[i] - times[chosen.back()] >= spacing) chosen.push_back(i);
  }
  return chosen;
}

// Changes, not levels, so that a later download of the same market matches after a split.
std::vector<double> ChangesAt(const std::vector<size_t>& chosen, auto price_at) {
  std::vector<double> changes;
  for (size_t i = 1; i < chosen.size(); ++i) {
    const double from = price_at(chosen[i - 1]);
    const double to = price_at(chosen[i]);
    changes.push_back((to - from) / (std::abs(to) + std::abs(from)));
  }
  return changes;
}

// Whether they are so alike that `tries` pairs of unrelated markets would hardly show one such.
bool MoveTogether(const std::vector<double>& a, const std::vector<double>& b, double tries) {
  constexpr double kAlike = 0.85;
  constexpr double kChance = 1e-3;
  const auto [correlation, count] = Correlate(a, b);
  return correlation > kAlike &&
         tries * std::pow(1 - correlation * correlation, (count - 2) / 2) < kChance;
}

}  // namespace

Json PrintOf(const Portfolio& portfolio) {
  const Span dates = portfolio.dates;
  const Time interval = IntervalOf(portfolio);
  std::vector<Time> times;
  for (int date = dates.begin; date < dates.end; date += 1 + dates.size() / kMostTimes) {
    times.push_back(portfolio.universe->calendar.time[date]);
  }
  // A basket's calendar has daily bars at midnight, whatever hour they are stamped with.
  const Time within_bar = portfolio.universe->several() && IsDailyOrLonger(interval) ? kDay - 1 : 0;
  Json closes = Json::array();
  for (const Sleeve& sleeve : portfolio.sleeves) {
    Json& own = closes.emplace_back(Json::array());
    for (const Time time : times) {
      own.push_back(CloseAt(sleeve.market->bars, time + within_bar, interval));
    }
  }
  return {{"interval", interval}, {"times", times}, {"closes", closes}};
}

bool SharesAMarket(const Portfolio& portfolio, const Json& print) {
  const auto times = print.at("times").get<std::vector<Time>>();
  const Time interval = IntervalOf(portfolio);
  const Time longer = std::max(interval, print.at("interval").get<Time>());
  // A stamp may be a bar's start or its end, and a day may start at any hour, so the same close can
  // stand up to a bar away. Changes over several bars hardly depend on that, if there are enough.
  const std::array lags = {Time{0}, longer - 1, 1 - longer, longer,
                           -longer, longer / 2, -longer / 2};
  const auto tries =
      static_cast<double>(lags.size() * print.at("closes").size() * portfolio.sleeves.size());
  for (const Time lag : lags) {
    constexpr size_t kEnoughTimes = 16;
    std::vector<size_t> chosen = ChooseTimes(times, portfolio.universe->calendar, lag, 4 * longer);
    if (chosen.size() < kEnoughTimes) {
      chosen = ChooseTimes(times, portfolio.universe->calendar, lag, 0);
    }
    std::vector<std::vector<double>> theirs;
    for (const Json& closes : print.at("closes")) {
      theirs.push_back(ChangesAt(chosen, [&](size_t i) {
        return closes.at(i).is_null() ? NAN : closes[i].get<double>();
      }));
    }
    for (const Sleeve& sleeve : portfolio.sleeves) {
      const std::vector<double> ours = ChangesAt(
          chosen, [&](size_t i) { return CloseAt(sleeve.market->bars, times[i] + lag, interval); });
      if (std::ranges::any_of(theirs,
                              [&](auto& each) { return MoveTogether(ours, each, tries); })) {
        return true;
      }
    }
  }
  return false;
}

bool SharesAProbedMarket(const Portfolio& portfolio, const Json& probes) {
  const auto agree = [](const Bars& bars, const Json& own) {
    int balance = 0;
    for (const Json& probe : own) {
      const auto time = probe.at(0).get<Time>();
      const auto change = probe.at(1).get<double>();
      const int row = bars.RowAt(time);
      if (change == 0 || row == 0 || row == bars.size() || bars.time[row] != time) continue;
      const double ours = bars.close[row] / bars.close[row - 1] - 1;
      balance += std::abs(ours - change) <= 0.02 * std::abs(change) ? 1 : -1;
    }
    return balance > 0;
  };
  return std::ranges::any_of(portfolio.sleeves, [&](const Sleeve& sleeve) {
    return std::ranges::any_of(probes,
                               [&](const Json& own) { return agree(sleeve.market->bars, own); });
  });
}

}  // namespace apex
