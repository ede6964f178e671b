#include "market/plan.h"

#include <map>

#include "common/packed.h"
#include "market/simulator.h"
#include "proto/parameters.pb.h"

namespace apex {
namespace {

std::vector<Group> FormGroups(int walks, const Settings& settings) {
  std::vector<Group> groups;
  std::map<int, size_t> filling;  // By number of actions.
  int number = 0;
  for (int walk = 0; walk < walks; ++walk) {
    for (const Side side : SidesOf(settings)) {
      for (int seed = 0; seed < settings.ensemble_seeds; ++seed) {
        const auto [place, first] = filling.try_emplace(ActionCount(side));
        if (first || std::ssize(groups[place->second]) == settings.train_group_size) {
          place->second = groups.size();
          groups.emplace_back();
        }
        groups[place->second].push_back({number++, walk, side, seed});
      }
    }
  }
  return groups;
}

template <typename T>
std::vector<T> Head(const std::vector<T>& values, int count) {
  return {values.begin(), values.begin() + std::min<ptrdiff_t>(count, std::ssize(values))};
}

}  // namespace

Plan MakePlan(const Market& market, std::vector<Course> courses, const Settings& settings) {
  const int rows = courses.back().rows.end + Simulator::kLookAhead;
  const Prices& prices = market.prices;
  Plan plan{settings,
            {Head(prices.close, rows), Head(prices.adjustment, rows), Head(prices.entry, rows),
             Head(prices.long_exit, rows), Head(prices.short_exit, rows)},
            {},
            std::move(courses),
            {}};
  for (const FeatureColumn& column : market.features.columns) {
    plan.features.columns.push_back({column.name, column.length,
                                     Head(column.values, column.Newest(rows - 1) + 1),
                                     Head(column.newest, rows), column.horizon});
  }
  plan.groups = FormGroups(static_cast<int>(plan.courses.size()), settings);
  return plan;
}

void ToProto(const Plan& plan, proto::Plan& message) {
  message.set_settings(PlainToml(plan.settings));
  proto::Prices& prices = *message.mutable_prices();
  prices.set_close(Pack(plan.prices.close));
  prices.set_adjustment(Pack(plan.prices.adjustment));
  prices.set_entry(Pack(plan.prices.entry));
  prices.set_long_exit(Pack(plan.prices.long_exit));
  prices.set_short_exit(Pack(plan.prices.short_exit));
  for (const FeatureColumn& column : plan.features.columns) {
    proto::FeatureColumn& packed = *message.add_columns();
    packed.set_length(column.length);
    packed.set_horizon(column.horizon);
    packed.set_values(Pack(column.values));
    packed.set_newest(Pack(column.newest));
  }
  for (const Course& course : plan.courses) {
    proto::Course& packed = *message.add_courses();
    packed.set_begin(course.rows.begin);
    packed.set_end(course.rows.end);
    packed.mutable_offsets()->Assign(course.scaling.offsets.begin(), course.scaling.offsets.end());
    packed.mutable_scales()->Assign(course.scaling.scales.begin(), course.scaling.scales.end());
    packed.set_volatility(course.volatility);
    packed.set_discount(course.discount);
  }
}

absl::StatusOr<Plan> FromProto(const proto::Plan& message) {
  Plan plan;
  ABSL_RETURN_IF_ERROR(ApplyToml(message.settings(), "the plan", plan.settings));
  const proto::Prices& prices = message.prices();
  ABSL_ASSIGN_OR_RETURN(plan.prices.close, Unpack<double>(prices.close()));
  ABSL_ASSIGN_OR_RETURN(plan.prices.adjustment, Unpack<double>(prices.adjustment()));
  ABSL_ASSIGN_OR_RETURN(plan.prices.entry, Unpack<double>(prices.entry()));
  ABSL_ASSIGN_OR_RETURN(plan.prices.long_exit, Unpack<double>(prices.long_exit()));
  ABSL_ASSIGN_OR_RETURN(plan.prices.short_exit, Unpack<double>(prices.short_exit()));
  for (const proto::FeatureColumn& packed : message.columns()) {
    FeatureColumn& column = plan.features.columns.emplace_back();
    column.length = packed.length();
    column.horizon = packed.horizon();
    ABSL_ASSIGN_OR_RETURN(column.values, Unpack<float>(packed.values()));
    ABSL_ASSIGN_OR_RETURN(column.newest, Unpack<int32_t>(packed.newest()));
  }
  for (const proto::Course& packed : message.courses()) {
    plan.courses.push_back({{packed.begin(), packed.end()},
                            {{packed.offsets().begin(), packed.offsets().end()},
                             {packed.scales().begin(), packed.scales().end()}},
                            packed.volatility(),
                            packed.discount()});
  }
  plan.groups = FormGroups(message.courses_size(), plan.settings);
  return plan;
}

}  // namespace apex
