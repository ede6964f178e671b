// What the features are computed from, and the sums that they share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "market/features/feature_table.h"

namespace apex {

// Bars with no dividends, splits or holes in them. A missing open is the close, a missing high or
// low is the higher or lower of those two, and a faulty bar stands still at the last sound close.
struct Tape {
  std::vector<double> open;
  std::vector<double> high;
  std::vector<double> low;
  std::vector<double> close;
  std::vector<double> volume;

  int size() const { return static_cast<int>(close.size()); }
};
Tape MakeTape(const Bars& bars);

// What a feature reads besides the close.
struct Needs {
  bool open = false;
  bool range = false;
  bool volume = false;
};
absl::Status CheckNeeds(const Bars& bars, Needs needs, std::string_view feature);

// Sums of any trailing window, each in constant time.
class TrailingSums {
 public:
  explicit TrailingSums(const std::vector<double>& values);
  double Over(int length, int last) const {
    return totals_[last + 1] - totals_[std::max(0, last + 1 - length)];
  }

 private:
  std::vector<double> totals_;
};

// The root mean square of the last `window` returns; 0 where prices stood still.
std::vector<double> Volatility(const std::vector<double>& returns, int window);

// A volume counts as large or small beside the mean over this many bars.
inline constexpr int kVolumeWindow = 60;
std::vector<double> MeanVolume(const Tape& tape);

// Appends `column`, whose values are sound from row `first` on. Any that is not a number becomes 0.
void AddColumn(FeatureColumn column, const std::vector<double>& values, int first,
               FeatureTable& table);

}  // namespace apex
