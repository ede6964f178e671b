#include "rl/plan/plan_message.h"

#include <algorithm>
#include <map>

#include "common/storage/packed.h"
#include "market/trading/simulator.h"

namespace apex {
namespace {

constexpr int64_t kMostAgents = 10'000'000;

void SetSpan(Span span, proto::Span& message) {
  message.set_begin(span.begin);
  message.set_end(span.end);
}

bool TableIsWhole(const Plan& plan) {
  const Prices& prices = plan.prices;
  const size_t rows = prices.close.size();
  const size_t exits = ActionSpace(plan.settings).carries_positions() ? 0 : rows;
  const auto whole_or_absent = [&](auto column) {
    return (prices.*column).empty() || (prices.*column).size() == rows;
  };
  return std::ranges::all_of(kPriceColumns, whole_or_absent) && prices.entry.size() == rows &&
         prices.long_exit.size() == exits && prices.short_exit.size() == exits &&
         !plan.features.columns.empty() &&
         std::ranges::all_of(plan.features.columns, [&](const FeatureColumn& column) {
           return column.length >= 1 && column.length <= kLongestWindow && column.horizon >= 1 &&
                  (column.newest.empty() || column.newest.size() == rows) &&
                  std::ranges::is_sorted(column.newest);
         });
}

// Whether every row of `rows` has prices, the bar before it, and a whole observation.
bool CanObserve(const Plan& plan, int64_t begin, int64_t end) {
  return begin >= 1 && begin < end && end <= plan.rows() &&
         std::ranges::all_of(
             plan.features.columns,
             [&](const FeatureColumn& column) {
               return column.Newest(static_cast<int>(begin)) >= column.length - 1 &&
                      column.Newest(static_cast<int>(end - 1)) < std::ssize(column.values);
             });
}

absl::Status AddWalkData(const proto::WalkData& message, Plan& plan) {
  absl::Status damaged = absl::DataLossError("a walk of the plan does not fit its table");
  WalkData data;
  data.scaling = {{message.offsets().begin(), message.offsets().end()},
                  {message.scales().begin(), message.scales().end()}};
  data.discount = message.discount();
  int free_from = 0;
  for (const proto::SymbolSpan& symbol : message.symbols()) {
    const Span rows{symbol.rows().begin(), symbol.rows().end()};
    if (rows.begin < std::exchange(free_from, rows.end) ||
        !CanObserve(plan, rows.begin, int64_t{rows.end} + Simulator::kLookAhead) ||
        rows.size() < plan.settings.actor_steps || !(symbol.volatility() > 0)) {
      return damaged;
    }
    data.Add(rows, symbol.volatility());
  }
  free_from = 0;
  const int eve = ActionSpace(plan.settings).lead_rows();
  for (const proto::Span& rows : message.validation()) {
    if (rows.begin() >= rows.end() || rows.begin() < std::exchange(free_from, rows.end()) ||
        !CanObserve(plan, int64_t{rows.begin()} - eve, rows.end())) {
      return damaged;
    }
    data.validation.push_back({rows.begin(), rows.end()});
  }
  if (data.symbols.empty() || message.scales_size() != std::ssize(plan.features.columns) + 1 ||
      message.offsets_size() != message.scales_size()) {
    return damaged;
  }
  plan.walks.push_back(std::move(data));
  return absl::OkStatus();
}

// Puts each array into the message once, however many plans share it.
class ArrayWriter {
 public:
  explicit ArrayWriter(proto::Workload& message) : message_(message) {}

  template <typename T>
  int PlaceOf(const SharedArray<T>& array) {
    const auto [place, fresh] =
        places_.try_emplace({array.data(), array.size()}, message_.arrays_size());
    if (fresh) message_.add_arrays(Pack(array));
    return place->second;
  }

 private:
  proto::Workload& message_;
  std::map<std::pair<const void*, size_t>, int> places_;
};

template <typename T>
absl::StatusOr<SharedArray<T>> ArrayAt(const std::shared_ptr<const proto::Workload>& message,
                                       int place) {
  if (place < 0 || place >= message->arrays_size() ||
      message->arrays(place).size() % sizeof(T) != 0) {
    return absl::DataLossError("a plan names an array that is not there");
  }
  const std::string& bytes = message->arrays(place);
  return SharedArray<T>({reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)},
                        message);
}

void WritePlan(const Plan& plan, ArrayWriter& arrays, proto::Plan& message) {
  message.set_settings(PlainToml(plan.settings));
  message.set_first_walk(plan.first_walk);
  for (const auto column : kPriceColumns) message.add_prices(arrays.PlaceOf(plan.prices.*column));
  for (const FeatureColumn& column : plan.features.columns) {
    proto::FeatureColumn& packed = *message.add_columns();
    packed.set_length(column.length);
    packed.set_horizon(column.horizon);
    packed.set_values(arrays.PlaceOf(column.values));
    packed.set_newest(arrays.PlaceOf(column.newest));
  }
  for (const WalkData& data : plan.walks) {
    proto::WalkData& packed = *message.add_walks();
    for (const SymbolSpan& symbol : data.symbols) {
      proto::SymbolSpan& part = *packed.add_symbols();
      SetSpan(symbol.rows, *part.mutable_rows());
      part.set_volatility(symbol.volatility);
    }
    for (const Span rows : data.validation) SetSpan(rows, *packed.add_validation());
    packed.mutable_offsets()->Assign(data.scaling.offsets.begin(), data.scaling.offsets.end());
    packed.mutable_scales()->Assign(data.scaling.scales.begin(), data.scaling.scales.end());
    packed.set_discount(data.discount);
  }
}

absl::StatusOr<Plan> ReadPlan(const proto::Plan& message,
                              const std::shared_ptr<const proto::Workload>& whole) {
  Plan plan;
  plan.first_walk = message.first_walk();
  absl::Status status = ApplyToml(message.settings(), "the plan", plan.settings);
  status.Update(CheckSettings(plan.settings));
  if (!status.ok()) return absl::DataLossError(status.message());
  for (int i = 0; i < std::min<int>(message.prices_size(), kPriceColumns.size()); ++i) {
    ABSL_ASSIGN_OR_RETURN(plan.prices.*kPriceColumns[i], ArrayAt<double>(whole, message.prices(i)));
  }
  for (const proto::FeatureColumn& packed : message.columns()) {
    FeatureColumn& column = plan.features.columns.emplace_back();
    column.length = packed.length();
    column.horizon = packed.horizon();
    ABSL_ASSIGN_OR_RETURN(column.values, ArrayAt<float>(whole, packed.values()));
    ABSL_ASSIGN_OR_RETURN(column.newest, ArrayAt<int32_t>(whole, packed.newest()));
  }
  if (!TableIsWhole(plan) || message.walks().empty() || plan.first_walk < 0 ||
      (int64_t{plan.first_walk} + message.walks_size()) * plan.settings.ensemble_seeds >
          kMostAgents) {
    return absl::DataLossError("the plan's table is not whole");
  }
  for (const proto::WalkData& data : message.walks()) {
    ABSL_RETURN_IF_ERROR(AddWalkData(data, plan));
  }
  plan.groups = FormGroups(plan.first_walk, message.walks_size(), plan.settings);
  return plan;
}

}  // namespace

proto::Workload ToProto(const Workload& workload) {
  proto::Workload message;
  ArrayWriter arrays(message);
  for (const Plan& plan : workload.plans()) WritePlan(plan, arrays, *message.add_plans());
  return message;
}

absl::StatusOr<Workload> FromProto(const std::shared_ptr<const proto::Workload>& message) {
  if (message->plans().empty()) return absl::DataLossError("the workload has no plan");
  std::vector<Plan> plans;
  for (const proto::Plan& plan : message->plans()) {
    ABSL_ASSIGN_OR_RETURN(plans.emplace_back(), ReadPlan(plan, message));
  }
  return Workload(std::move(plans));
}

}  // namespace apex
