#include "rl/plan/plan_message.h"

#include <algorithm>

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
  const size_t exits = plan.settings.market_style == Style::kIntraday ? rows : 0;
  return prices.adjustment.size() == rows && prices.entry.size() == rows &&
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

absl::Status AddCourse(const proto::Course& message, Plan& plan) {
  absl::Status damaged = absl::DataLossError("a walk of the plan does not fit its table");
  Course course;
  course.scaling = {{message.offsets().begin(), message.offsets().end()},
                    {message.scales().begin(), message.scales().end()}};
  course.discount = message.discount();
  int free_from = 0;
  for (const proto::Stretch& stretch : message.stretches()) {
    const Span rows{stretch.rows().begin(), stretch.rows().end()};
    if (rows.begin < std::exchange(free_from, rows.end) ||
        !CanObserve(plan, rows.begin, int64_t{rows.end} + Simulator::kLookAhead) ||
        rows.size() < plan.settings.actor_steps || !(stretch.volatility() > 0)) {
      return damaged;
    }
    course.Add(rows, stretch.volatility());
  }
  free_from = 0;
  const int eve = plan.settings.market_style == Style::kIntraday ? 1 : 0;
  for (const proto::Span& rows : message.validation()) {
    if (rows.begin() >= rows.end() || rows.begin() < std::exchange(free_from, rows.end()) ||
        !CanObserve(plan, int64_t{rows.begin()} - eve, rows.end())) {
      return damaged;
    }
    course.validation.push_back({rows.begin(), rows.end()});
  }
  if (course.stretches.empty() || message.scales_size() != std::ssize(plan.features.columns) + 1 ||
      message.offsets_size() != message.scales_size()) {
    return damaged;
  }
  plan.courses.push_back(std::move(course));
  return absl::OkStatus();
}

}  // namespace

proto::Plan ToProto(const Plan& plan) {
  proto::Plan message;
  message.set_settings(PlainToml(plan.settings));
  for (const auto column : kPriceColumns) message.add_prices(Pack(plan.prices.*column));
  for (const FeatureColumn& column : plan.features.columns) {
    proto::FeatureColumn& packed = *message.add_columns();
    packed.set_length(column.length);
    packed.set_horizon(column.horizon);
    packed.set_values(Pack(column.values));
    packed.set_newest(Pack(column.newest));
  }
  for (const Course& course : plan.courses) {
    proto::Course& packed = *message.add_courses();
    for (const Stretch& stretch : course.stretches) {
      proto::Stretch& part = *packed.add_stretches();
      SetSpan(stretch.rows, *part.mutable_rows());
      part.set_volatility(stretch.volatility);
    }
    for (const Span rows : course.validation) SetSpan(rows, *packed.add_validation());
    packed.mutable_offsets()->Assign(course.scaling.offsets.begin(), course.scaling.offsets.end());
    packed.mutable_scales()->Assign(course.scaling.scales.begin(), course.scaling.scales.end());
    packed.set_discount(course.discount);
  }
  return message;
}

absl::StatusOr<Plan> FromProto(const proto::Plan& message) {
  Plan plan;
  absl::Status status = ApplyToml(message.settings(), "the plan", plan.settings);
  status.Update(CheckSettings(plan.settings));
  if (!status.ok()) return absl::DataLossError(status.message());
  for (int i = 0; i < std::min<int>(message.prices_size(), kPriceColumns.size()); ++i) {
    ABSL_ASSIGN_OR_RETURN(plan.prices.*kPriceColumns[i], Unpack<double>(message.prices(i)));
  }
  for (const proto::FeatureColumn& packed : message.columns()) {
    FeatureColumn& column = plan.features.columns.emplace_back();
    column.length = packed.length();
    column.horizon = packed.horizon();
    ABSL_ASSIGN_OR_RETURN(column.values, Unpack<float>(packed.values()));
    ABSL_ASSIGN_OR_RETURN(column.newest, Unpack<int32_t>(packed.newest()));
  }
  if (!TableIsWhole(plan) || message.courses().empty() ||
      int64_t{message.courses_size()} * plan.settings.ensemble_seeds > kMostAgents) {
    return absl::DataLossError("the plan's table is not whole");
  }
  for (const proto::Course& course : message.courses()) {
    ABSL_RETURN_IF_ERROR(AddCourse(course, plan));
  }
  plan.groups = FormGroups(message.courses_size(), plan.settings);
  return plan;
}

}  // namespace apex
