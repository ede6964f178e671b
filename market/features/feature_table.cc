#include "market/features/feature_table.h"

#include <algorithm>

#include "common/vectorized.h"
#include "market/trading/action_space.h"

namespace apex {
namespace {

float Scaled(float value, float offset, float scale) {
  return std::min(std::max((value - offset) * scale, -kInputLimit), kInputLimit);
}

}  // namespace

int FeatureTable::Width() const {
  int width = 0;
  for (const FeatureColumn& column : columns) width += column.length;
  return width;
}

Scaling ForEachInput(const Scaling& scaling, const std::vector<int>& lengths, int account_inputs) {
  const auto spread = [&](const std::vector<float>& by_column, float for_position) {
    std::vector<float> values;
    for (size_t i = 0; i < lengths.size(); ++i)
      values.insert(values.end(), lengths[i], by_column[i]);
    if (account_inputs > 0) values.push_back(for_position);
    if (account_inputs > 1) values.push_back(by_column.back());
    return values;
  };
  return {spread(scaling.offsets, 0), spread(scaling.scales, 1)};
}

int AccountInputs(const Settings& settings) {
  if (!ActionSpace(settings).carries_positions()) return 0;
  return settings.features_open_profit ? 2 : 1;
}

std::vector<float> Observer::Raw(int row, AccountView account) const {
  std::vector<float> inputs;
  for (const FeatureColumn& column : table_->columns) {
    const auto end = column.values.begin() + column.Newest(row) + 1;
    inputs.insert(inputs.end(), end - column.length, end);
  }
  inputs.insert(inputs.end(), {account.position, account.open_profit});
  inputs.resize(size());
  return inputs;
}

APEX_VECTORIZED void Observer::Observe(int row, AccountView account, float* inputs) const {
  const float* offset = scaling_->offsets.data();
  const float* scale = scaling_->scales.data();
  for (const FeatureColumn& column : table_->columns) {
    const float* oldest = &column.values[column.Newest(row) + 1 - column.length];
    inputs = std::transform(oldest, oldest + column.length, inputs,
                            [offset = *offset++, scale = *scale++](float value) {
                              return Scaled(value, offset, scale);
                            });
  }
  if (account_inputs_ > 0) inputs[0] = account.position;
  if (account_inputs_ > 1) inputs[1] = Scaled(account.open_profit, *offset, *scale);
}

}  // namespace apex
