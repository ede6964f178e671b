#include "market/checks/corporate_actions.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "market/checks/moves.h"

namespace apex {
namespace {

// Vendors round what they give, so ratios jitter. Only a larger step is an event.
constexpr double kJitter = 2e-5;

bool IsEvent(double step) {
  return std::isnormal(step) && step > 0 && std::abs(step - 1) >= kJitter;
}

// `total_at(row)` is the adjustment on any scale, or 0 where it is not known.
void Follow(Bars& bars, std::string_view what, auto total_at) {
  double first = 0;
  double adjustment = 1;
  for (int row = 0; row < bars.size(); ++row) {
    if (const double total = total_at(row); total > 0) {
      if (first == 0) first = total;
      const double now = total / first;
      if (std::isnormal(now) && std::abs(now - adjustment) >= kJitter * adjustment) {
        constexpr double kWorthSaying = 1e-3;  // Prices in cents jitter by less.
        if (std::abs(now / adjustment - 1) > kWorthSaying) bars.Note(what, bars.time[row]);
        adjustment = now;
      }
    }
    bars.adjustment[row] = adjustment;
  }
}

// Decides, event by event, whether the prices are still raw. A split shows in the prices at once.
// One dividend is lost in a bar's noise, so the evidence of each event also counts for the later
// ones.
class Events {
 public:
  // `steps` has the factor by which each row's event would raise the adjustment.
  Events(std::string_view name, Convention convention, std::vector<double> steps)
      : name_(name), steps_(std::move(steps)) {
    lead_ = convention == Convention::kIncluded ? -kSure : kSure / 2;
    inverted_ = convention == Convention::kDivides;
    // Something that changes on most bars, such as a yearly rate or a user's signal, is no event.
    constexpr ptrdiff_t kFirstRows = 60;
    const ptrdiff_t first_rows = std::min(kFirstRows, std::ssize(steps_));
    const auto busy = std::count_if(steps_.begin(), steps_.begin() + first_rows, IsEvent);
    if (busy > std::max<ptrdiff_t>(first_rows / 2, 3)) steps_.clear();
  }

  // The step to apply at `row`, whose bar has risen by the factor `so_far` for other events.
  double StepAt(Bars& bars, int row, double so_far) {
    if (steps_.empty() || !IsEvent(steps_[row])) return 1;
    // An event falls between two bars, so the open shows it more clearly than the close.
    const bool gapped = bars.open[row] > 0 && bars.open[row] != bars.close[row - 1];
    const auto move_at = [&](int at) {
      return std::log((gapped ? bars.open : bars.close)[at] / bars.close[at - 1]);
    };
    const double usual = UsualMove(row, bars.size(), move_at);
    const auto fit = [&](double step) {  // The log likelihood, under Student's t.
      constexpr double kFreedom = 8;
      constexpr double kAnyMarket = 0.02;
      const double z =
          (move_at(row) + std::log(step * so_far)) / (std::isnan(usual) ? kAnyMarket : usual);
      return std::isnan(z) ? 0 : -(kFreedom + 1) / 2 * std::log1p(z * z / kFreedom);
    };
    double step = inverted_ ? 1 / steps_[row] : steps_[row];
    if (fit(1 / step) > std::max(fit(step), fit(1)) + kSure) {  // The vendor counts the other way.
      inverted_ = !inverted_;
      step = 1 / step;
    }
    lead_ = std::clamp(lead_ + fit(step) - fit(1), -kSure, kSure);
    bars.Note(absl::StrCat(name_, lead_ > 0 ? " applied" : " that the prices include already"),
              bars.time[row]);
    return lead_ > 0 ? step : 1;
  }

 private:
  static constexpr double kSure = 8;  // Log odds.

  std::string_view name_;
  std::vector<double> steps_;
  double lead_;  // The log odds that the prices are raw.
  bool inverted_;
};

std::vector<double> StepsOfFactor(const std::vector<double>& factor) {
  std::vector<double> steps(factor.size());
  double before = 0;
  for (size_t row = 0; row < factor.size(); ++row) {
    if (factor[row] > 0) steps[row] = factor[row] / std::exchange(before, factor[row]);
  }
  return steps;
}

// Dividends are reinvested at the close.
std::vector<double> StepsOfDividends(std::vector<double> cash, const Bars& bars) {
  for (size_t row = 0; row < cash.size(); ++row) {
    cash[row] = 1 + std::max(cash[row], 0.0) / bars.close[row];
  }
  return cash;
}

void ApplyEvents(RawSeries& series) {
  Bars& bars = series.bars;
  // Bars within a day may all carry that day's event.
  for (std::vector<double>* values : {&series.split.values, &series.dividend.values}) {
    for (int row = static_cast<int>(values->size()) - 1; row > 0; --row) {
      const bool same_day = FloorTo(bars.time[row], kDay) == FloorTo(bars.time[row - 1], kDay);
      if (same_day && (*values)[row] == (*values)[row - 1]) (*values)[row] = 0;
    }
  }
  Events factors("steps of the adjustment factor", series.factor.convention,
                 StepsOfFactor(series.factor.values));
  Events splits("splits", series.split.convention, std::move(series.split.values));
  Events dividends("dividends", series.dividend.convention,
                   StepsOfDividends(std::move(series.dividend.values), bars));
  const std::vector<double>& factor = series.factor.values;
  for (int row = 1; row < bars.size(); ++row) {
    // A factor that moves has taken in all of that bar's events.
    double step = factors.StepAt(bars, row, 1);
    if (factor.empty() || !IsEvent(factor[row] / factor[row - 1])) {
      if (step == 1) step = splits.StepAt(bars, row, 1);
      step *= dividends.StepAt(bars, row, step);
    }
    const double adjustment = bars.adjustment[row - 1] * step;
    bars.adjustment[row] = std::isnormal(adjustment) ? adjustment : bars.adjustment[row - 1];
  }
}

}  // namespace

Bars Adjust(RawSeries series) {
  Bars& bars = series.bars;
  const int priced = bars.size() - (bars.ends_worthless ? 1 : 0);
  bars.adjustment.assign(bars.size(), 1);
  if (std::ranges::any_of(series.adjusted, [](double close) { return close != 0; })) {
    Follow(bars, "steps of the adjusted close applied", [&](int row) {
      const bool known = bars.close[row] > 0 && row < priced;
      return known ? series.adjusted[row] / bars.close[row] : 0;
    });
  } else if (!series.returns.empty()) {
    double total = 1;
    Follow(bars, "splits and dividends in the total return applied", [&](int row) {
      const double growth = 1 + series.returns[row];
      if (row > 0 && growth > 0 && row < priced)
        total *= growth * bars.close[row - 1] / bars.close[row];
      return total;
    });
  } else if (!series.factor.values.empty() || !series.split.values.empty() ||
             !series.dividend.values.empty()) {
    ApplyEvents(series);
  }
  return std::move(bars);
}

}  // namespace apex
