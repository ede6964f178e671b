#include "rl/plan/plan.h"

#include <algorithm>

#include "market/trading/simulator.h"

namespace apex {
namespace {

template <typename T>
void AppendHead(const std::vector<T>& values, int count, std::vector<T>& to) {
  to.insert(to.end(), values.begin(),
            values.begin() + std::min<ptrdiff_t>(count, std::ssize(values)));
}

void AppendRows(const MarketTable& market, int rows, MarketTable& table) {
  for (const auto column : kPriceColumns) {
    AppendHead(market.prices.*column, rows, table.prices.*column);
  }
  table.features.columns.resize(market.features.columns.size());
  for (size_t i = 0; i < market.features.columns.size(); ++i) {
    const FeatureColumn& from = market.features.columns[i];
    FeatureColumn& to = table.features.columns[i];
    to.length = from.length;
    to.horizon = from.horizon;
    to.centred = from.centred;
    for (int row = 0; row < rows && !from.newest.empty(); ++row) {
      to.newest.push_back(static_cast<int32_t>(to.values.size()) + from.newest[row]);
    }
    AppendHead(from.values, from.Newest(rows - 1) + 1, to.values);
  }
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

absl::StatusOr<Plan> MakePlan(const Universe& universe, const std::vector<Walk>& walks) {
  const Settings& settings = universe.settings();
  Plan plan;
  plan.settings = settings;
  std::vector<std::vector<Span>> train(walks.size());
  std::vector<std::vector<Span>> validation(walks.size());
  for (const Market& market : universe.markets) {
    const int history = market.features.first_row;
    const int end = universe.RowsOn(market, {0, walks.back().validation.end}, 0).end;
    if (end <= history) continue;
    const auto in_table = [&](Span rows) {
      return Span{plan.rows() + rows.begin, plan.rows() + rows.end};
    };
    for (size_t i = 0; i < walks.size(); ++i) {
      const Span rows = universe.RowsOn(market, walks[i].train, history);
      if (rows.size() >= settings.actor_steps + Simulator::kLookAhead) {
        train[i].push_back(in_table(rows));
      }
      const Span scored = universe.TradableRows(market, walks[i].validation);
      if (scored.size() > 0) validation[i].push_back(in_table(scored));
    }
    AppendRows(market, end, plan);
  }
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
  constexpr int64_t kPasses = 8;
  const int64_t rows = std::ranges::max_element(plan.walks, {}, &WalkData::size)->size();
  plan.settings.train_updates = settings.train_updates.value_or(
      std::clamp<int64_t>(kPasses * rows / settings.train_batch_size, Updates(settings), 20'000));
  plan.groups = FormGroups(static_cast<int>(walks.size()), settings);
  return plan;
}

}  // namespace apex
