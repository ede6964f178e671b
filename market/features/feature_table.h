// Features, computed once. Observations are gathered from the table, and scaled for their walk,
// when they are used.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/settings/settings.h"
#include "common/shared_array.h"
#include "market/bars.h"

namespace apex {

inline constexpr int kLongestWindow = 4096;

// A series, of which an observation holds the latest `length` values, oldest first.
struct FeatureColumn {
  std::string name;
  int length = 1;
  SharedArray<float> values;

  // For each row, the latest value known at its close. Empty if values and rows correspond.
  SharedArray<int32_t> newest;

  int horizon = 1;  // The bars that one value looks back over.

  // A level, such as an RSI, whose training mean is taken off. A return keeps its zero.
  bool centred = false;

  int Newest(int row) const { return newest.empty() ? row : newest[row]; }
};

struct FeatureTable {
  std::vector<FeatureColumn> columns;
  int first_row = 0;  // The first with all the history that the features need.

  int Width() const;
};

// An input is (value - offset) * scale. One of each per column, and a last one for open profit.
struct Scaling {
  std::vector<float> offsets;
  std::vector<float> scales;
};

// The same with an entry for each input, given the columns' lengths. The position is left as it is.
Scaling ForEachInput(const Scaling& scaling, const std::vector<int>& lengths, int account_inputs);

// Scaled inputs are held within this, so that one crash does not put an input where the network
// has never been.
inline constexpr float kInputLimit = 6;

// What an agent sees of its account.
struct AccountView {
  float position = 0;
  float open_profit = 0;
};

// 0 in intraday style, where every day starts flat; otherwise the position, and open profit if set.
int AccountInputs(const Settings& settings);

class Observer {
 public:
  // The table and the scaling must outlive the observer.
  Observer(const FeatureTable& table, const Scaling& scaling, int account_inputs)
      : table_(&table), scaling_(&scaling), account_inputs_(account_inputs) {}

  int size() const { return table_->Width() + account_inputs_; }

  // Writes size() inputs: the columns in order, then the account. Reads nothing after `row`.
  void Observe(int row, AccountView account, float* inputs) const;

  // The same before scaling.
  std::vector<float> Raw(int row, AccountView account) const;

 private:
  const FeatureTable* table_;
  const Scaling* scaling_;
  int account_inputs_;
};

}  // namespace apex
