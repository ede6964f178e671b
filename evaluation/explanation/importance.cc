#include "evaluation/explanation/importance.h"

#include <algorithm>
#include <numeric>

#include "common/random.h"

namespace apex {
namespace {

struct Sample {
  std::vector<float> scaled;  // [row][input]
  std::vector<float> raw;
  int rows = 0;
};

// Fewer rows are drawn where each takes longer, so that explaining never takes long beside
// training.
Sample Draw(const Model& model, const Universe& universe, const FeatureSet& features, Span dates) {
  constexpr double kMultiplications = 1e9;
  double for_each_row = 0;
  for (const Panel& panel : model.ensemble.panels)
    for_each_row += static_cast<double>(panel.weights.size()) * model.Width();
  const auto wanted = static_cast<int>(std::clamp(kMultiplications / for_each_row, 64.0, 1024.0));

  std::vector<Span> spans;
  std::vector<int> ends;
  for (const Market& market : universe.markets) {
    const Span rows = spans.emplace_back(universe.TradableRows(market, dates));
    ends.push_back((ends.empty() ? 0 : ends.back()) + rows.size());
  }
  Sample sample;
  Random random(Purpose::kImportance, {});
  for (; sample.rows < wanted && ends.back() > 0; ++sample.rows) {
    const int place = random.Below(ends.back());
    const auto market = std::ranges::upper_bound(ends, place) - ends.begin();
    const int row = spans[market].end - (ends[market] - place);
    const Observer observer(features.tables[market], model.ensemble.scaling,
                            AccountInputs(model.settings));
    sample.scaled.resize(sample.scaled.size() + observer.size());
    observer.Observe(row, {}, &*(sample.scaled.end() - observer.size()));
    std::ranges::copy(observer.Raw(row, {}), std::back_inserter(sample.raw));
  }
  return sample;
}

// The wishes with one input of each row taken from the row that `source` gives for it.
std::vector<float> WishesWith(Wishes& wishes, const Sample& sample, int input, auto source) {
  const size_t width = wishes.width();
  std::vector<float> changed = sample.scaled;
  for (int row = 0; row < sample.rows; ++row)
    changed[row * width + input] = sample.scaled[source(row) * width + input];
  return wishes.Of(changed);
}

// The mean wish when the input is held at each of some of its quantiles.
Json Response(Wishes& wishes, const Sample& sample, int input) {
  const auto value_at = [&](int row) {
    return sample.raw[static_cast<size_t>(row) * wishes.width() + input];
  };
  Ints order(sample.rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, value_at);
  Json response;
  for (const int percent : {1, 5, 12, 25, 38, 50, 62, 75, 88, 95, 99}) {
    const int from = order[percent * sample.rows / 100];
    const std::vector<float> all = WishesWith(wishes, sample, input, [&](int) { return from; });
    response["values"].push_back(value_at(from));
    response["wishes"].push_back(std::reduce(all.begin(), all.end(), 0.0) / sample.rows);
  }
  return response;
}

// The places of `sizes`, from the largest to the smallest whatever their signs.
Ints LargestFirst(const std::vector<double>& sizes) {
  Ints order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return std::abs(sizes[i]); });
  return order;
}

}  // namespace

Json Importance(const Model& model, const Universe& universe, const FeatureSet& features,
                Span dates) {
  constexpr size_t kMostResponses = 4;
  constexpr double kLeastWithAResponse = 0.02;
  Wishes wishes(model);
  const Sample sample = Draw(model, universe, features, dates);
  const std::vector<float> usual = wishes.Of(sample.scaled);
  std::vector<double> changes(model.Width());
  for (int input = 0; input < model.Width(); ++input) {
    const std::vector<float> swapped =
        WishesWith(wishes, sample, input, [&](int row) { return (row + 1) % sample.rows; });
    for (int row = 0; row < sample.rows; ++row)
      changes[input] += std::pow(swapped[row] - usual[row], 2);
  }

  const double total = std::reduce(changes.begin(), changes.end());
  const Strings names = InputNames(model);
  Json list = Json::array();
  for (const int input : LargestFirst(changes)) {
    const double share = total > 0 ? changes[input] / total : 0;
    Json& entry = list.emplace_back(Json{{"input", names[input]}, {"importance", share}});
    if (list.size() <= kMostResponses && share >= kLeastWithAResponse)
      entry["response"] = Response(wishes, sample, input);
  }
  return list;
}

Json Drivers(Wishes& wishes, const Strings& names, const Observer& observer, int row) {
  constexpr size_t kMost = 3;
  constexpr double kLeastShare = 0.1;  // Of the largest.
  const size_t width = wishes.width();
  std::vector<float> observations((width + 1) * width);
  for (size_t i = 0; i <= width; ++i) {
    observer.Observe(row, {}, &observations[i * width]);
    if (i < width) observations[i * width + i] = 0;
  }
  const std::vector<float> without = wishes.Of(observations);
  std::vector<double> effects(width);
  for (size_t i = 0; i < width; ++i) effects[i] = without.back() - without[i];

  const std::vector<float> raw = observer.Raw(row, {});
  const Ints order = LargestFirst(effects);
  Json drivers = Json::array();
  for (const int i : order) {
    if (drivers.size() == kMost ||
        std::abs(effects[i]) <= kLeastShare * std::abs(effects[order.front()]))
      break;
    drivers.push_back({{"input", names[i]}, {"value", raw[i]}, {"effect", effects[i]}});
  }
  return drivers;
}

}  // namespace apex
