#include "rl/plan/plan.h"

#include <algorithm>

#include "market/trading/simulator.h"

namespace apex {
namespace {

// The first rows of a market.
struct Head {
  MarketTable market;
  int rows;
};

template <typename Column, typename T>
void AppendHead(const Column& values, size_t count, std::vector<T>& to) {
  std::ranges::copy(values.first(std::min(count, values.size())), std::back_inserter(to));
}

MarketTable Join(const std::vector<Head>& heads) {
  MarketTable table;
  for (const auto column : kPriceColumns) {
    std::vector<double> values;
    for (const auto& [market, rows] : heads) AppendHead(market.prices.*column, rows, values);
    values.shrink_to_fit();
    table.prices.*column = std::move(values);
  }
  if (std::ranges::all_of(table.prices.adjustment, [](double each) { return each == 1; }))
    table.prices.adjustment = {};
  if (!heads.empty()) table.features.columns = heads.front().market.features.columns;
  for (size_t i = 0; i < table.features.columns.size(); ++i) {
    std::vector<float> values;
    std::vector<int32_t> newest;
    for (const auto& [market, rows] : heads) {
      const FeatureColumn& from = market.features.columns[i];
      for (int row = 0; row < rows && !from.newest.empty(); ++row) {
        newest.push_back(static_cast<int32_t>(values.size()) + from.newest[row]);
      }
      AppendHead(from.values, from.Newest(rows - 1) + 1, values);
    }
    values.shrink_to_fit();
    table.features.columns[i].values = std::move(values);
    table.features.columns[i].newest = std::move(newest);
  }
  return table;
}

int UpdatesFor(const WalkData& walk, const Settings& settings) {
  constexpr int64_t kPasses = 8;
  return settings.train_updates.value_or(std::clamp<int64_t>(
      kPasses * walk.size() / settings.train_batch_size, Updates(settings), 20'000));
}

// Keeps the latest bars of each span, so that together they have about `bars`.
void Shorten(std::vector<Span>& spans, int bars) {
  constexpr int kFewest = 5;
  for (Span& span : spans) {
    span.begin =
        std::max(span.begin, span.end - std::max(kFewest, bars / static_cast<int>(spans.size())));
  }
}

}  // namespace

int Plan::agents() const {
  int count = 0;
  for (const Group& group : groups) count += static_cast<int>(group.size());
  return count;
}

int64_t Plan::samples() const {
  return int64_t{agents()} * Updates(settings) * settings.train_batch_size;
}

absl::StatusOr<Plan> MakePlan(const Universe& universe, const FeatureSet& features,
                              std::span<const Walk> walks, int first_walk) {
  const Settings& settings = features.settings;
  std::vector<Head> heads;
  std::vector<std::vector<Span>> train(walks.size());
  std::vector<std::vector<Span>> validation(walks.size());
  int rows_before = 0;
  for (const Market& market : universe.markets) {
    const int history = market.features.first_row;
    const int end = universe.RowsOn(market, {0, walks.back().validation.end}, 0).end;
    if (end <= history) continue;
    const auto in_table = [&](Span rows) {
      return Span{rows_before + rows.begin, rows_before + rows.end};
    };
    for (size_t i = 0; i < walks.size(); ++i) {
      const Span rows = universe.RowsOn(market, walks[i].train, history);
      if (rows.size() >= settings.actor_steps + Simulator::kLookAhead) {
        train[i].push_back(in_table(rows));
      }
      const Span scored = universe.TradableRows(market, walks[i].validation);
      if (scored.size() > 0) validation[i].push_back(in_table(scored));
    }
    heads.push_back({universe.SeenWith(features, market), end});
    rows_before += end;
  }

  Plan plan{Join(heads), settings, first_walk, {}, {}};
  for (size_t i = 0; i < walks.size(); ++i) {
    WalkData& data = plan.walks.emplace_back(FitWalkData(plan, train[i], settings));
    if (data.symbols.empty()) {
      return BadInput("nothing can be learned from ", Describe(universe.calendar, walks[i].train),
                      train[i].empty()
                          ? ": no symbol has enough bars there"
                          : ": the price never moves, or market.capital cannot buy one unit");
    }
    data.validation = std::move(validation[i]);
    Shorten(data.validation, settings.train_validation_bars);
  }
  return plan;
}

Plan PartOf(const Plan& whole, Span walks, const Settings& settings) {
  Plan part{{whole.prices, whole.features},
            settings,
            whole.first_walk + walks.begin,
            {whole.walks.begin() + walks.begin, whole.walks.begin() + walks.end},
            {}};
  part.settings.train_updates = UpdatesFor(part.walks.front(), settings);
  part.groups = FormGroups(part.first_walk, walks.size(), settings);
  return part;
}

std::vector<Plan> SplitByUpdates(const Plan& whole) {
  const auto updates = [&](int walk) { return UpdatesFor(whole.walks[walk], whole.settings); };
  std::vector<Plan> parts;
  for (int begin = 0, end = 1; begin < std::ssize(whole.walks); ++end) {
    if (end < std::ssize(whole.walks) && updates(end) == updates(begin)) continue;
    parts.push_back(PartOf(whole, {std::exchange(begin, end), end}, whole.settings));
  }
  return parts;
}

}  // namespace apex
