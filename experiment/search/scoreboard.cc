#include "experiment/search/scoreboard.h"

#include <algorithm>
#include <numeric>

#include "evaluation/backtest/measures.h"
#include "evaluation/backtest/out_of_sample.h"
#include "evaluation/statistics/overfitting.h"
#include "evaluation/statistics/statistics.h"
#include "evaluation/statistics/timing.h"

namespace apex {
namespace {

// It loses to any real score, and can still be added up and stored.
constexpr double kDiverged = -1e100;

bool IsReal(double score) { return score > kDiverged / 1e6; }

}  // namespace

std::vector<double> GainsOf(const Ensemble& ensemble, const FeatureSet& features,
                            const Portfolio& portfolio) {
  const Settings& settings = portfolio.sleeve_settings;
  const std::vector<Course> courses = CoursesUnder(RuleOf(settings), ensemble, features, portfolio);
  const Book book = RunStrategy(portfolio, StrategyOf(courses, settings), Detail::kEverything);
  const double accounts =
      book.pooling == Pooling::kSeparate ? static_cast<double>(courses.size()) : 1;
  const Rules rules(settings);
  std::vector<double> by_date(portfolio.dates.size());
  for (size_t i = 0; const Sleeve& sleeve : portfolio.sleeves) {
    const Decisions decisions = ListDecisions(book.parts[i++], sleeve.market->prices, rules);
    const std::vector<double> gains = TimingGains(decisions);
    const std::span<const int> dates = std::span(sleeve.dates).last(gains.size());
    for (size_t k = 0; k < gains.size(); ++k)
      by_date[dates[k]] += (gains[k] - decisions.cost[k]) / accounts;
  }
  return by_date;
}

Scoreboard::Scoreboard(const std::vector<Try>& tries, int walks, std::vector<double> sums)
    : tries_(tries), walks_(walks), sums_(std::move(sums)), gains_(tries.size()) {
  sums_.resize(tries.size());
}

void Scoreboard::BeginWalk(const Portfolio& validation) {
  ++walks_;
  earlier_sums_ = sums_;
  finals_.assign(tries_.size(), NAN);
  shared_dates_ = std::clamp(dates_.end - validation.dates.begin, 0, validation.dates.size());
  dates_ = validation.dates;
  bars_per_year_ =
      Yardstick(validation.universe->calendar, dates_, validation.sleeve_settings).bars_per_year;
}

double Scoreboard::Yearly(const std::vector<double>& gains) const {
  return gains.empty() ? kDiverged : Mean(gains) * bars_per_year_;
}

void Scoreboard::AddFirstStage(int index, const std::vector<double>& gains) {
  if (!gains.empty())
    gains_[index].insert(gains_[index].end(), gains.begin() + shared_dates_, gains.end());
  sums_[index] += Yearly(gains);
}

double Scoreboard::AddFinal(int index, const std::vector<double>& gains) {
  return finals_[index] = (earlier_sums_[index] + Yearly(gains)) / walks_;
}

Ints Scoreboard::Leaders(int count) const {
  Ints order(tries_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int index) { return sums_[index]; });
  order.resize(count);
  std::ranges::sort(order);
  return order;
}

// For each setting, the mean score of each value, and the share of the scores' variance that lies
// between its values.
Json Scoreboard::Effects() const {
  std::vector<double> scores;
  for (const double sum : sums_) {
    if (IsReal(sum)) scores.push_back(sum / walks_);
  }
  const double mean = Mean(scores);
  const double spread =
      std::pow(StandardDeviation(scores), 2) * static_cast<double>(scores.size() - 1);

  std::vector<Json> effects;
  for (const auto& [key, unused] : tries_.front().values.items()) {
    std::map<Json, std::vector<double>> by_value;
    for (size_t i = 0; i < tries_.size(); ++i) {
      if (IsReal(sums_[i])) by_value[tries_[i].values[key]].push_back(sums_[i] / walks_);
    }
    double between = 0;
    Json values = Json::array();
    for (const auto& [value, own] : by_value) {
      between += static_cast<double>(own.size()) * std::pow(Mean(own) - mean, 2);
      values.push_back({{"value", value}, {"score", Mean(own)}, {"tries", own.size()}});
    }
    effects.push_back(
        {{"setting", key}, {"share", spread > 0 ? between / spread : 0}, {"values", values}});
  }
  std::ranges::stable_sort(effects, std::greater(),
                           [](const Json& effect) { return effect["share"].get<double>(); });
  return effects;
}

Json Scoreboard::Describe(int chosen) const {
  const auto shown = [](double score) { return IsReal(score) ? score : NAN; };
  Json tries = Json::array();
  std::vector<std::vector<float>> sound;
  for (int i = 0; i < std::ssize(tries_); ++i) {
    tries.push_back({{"settings", tries_[i].values},
                     {"score", shown(sums_[i] / walks_)},
                     {"final_score", shown(finals_[i])},
                     {"chosen", i == chosen}});
    if (IsReal(sums_[i])) sound.push_back(gains_[i]);
  }
  return {{"chosen", tries_[chosen].values},
          {"finalists", FinalistsOf(tries_)},
          {"overfitting_probability", OverfittingProbability(sound)},
          {"effects", Effects()},
          {"tries", tries}};
}

}  // namespace apex
