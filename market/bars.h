// One instrument's price history, oldest first, as columns of equal length.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/time.h"

namespace apex {

// The half-open range [begin, end) of rows.
struct Span {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }

  // The step between rows that gives enough of them for any statistic.
  int SampleStep() const { return 1 + size() / 250'000; }

  bool operator==(const Span&) const = default;
};

// A flaw in the file that matters only to a run that uses a bar from `time` to `time + length`.
struct Fault {
  Time time;
  std::string message;
  std::string jump_entry = {};  // For a jump: the entry of data.jumps that is likely to be right.
  Time length = 0;
};

// Something that was done to some bars, or that was found in them.
struct Remark {
  std::string what;         // Such as "splits applied".
  std::vector<Time> times;  // None, if it is about the whole series.
};

// A numeric column of the user's own. NaN is missing.
struct UserColumn {
  std::string name;
  std::vector<double> values;
};

struct Bars {
  std::string symbol;
  std::vector<Time> time;

  // As quoted. Every bar has a close; in the others, 0 means missing.
  std::vector<double> open;
  std::vector<double> high;
  std::vector<double> low;
  std::vector<double> close;
  std::vector<double> volume;

  // price x adjustment is comparable across dividends and splits. It is 1 at the first bar.
  std::vector<double> adjustment;

  std::vector<UserColumn> user_columns;  // One for each of ExtraColumns().
  std::vector<Fault> faults;
  std::vector<Remark> applied;  // How these bars differ from the file's rows.

  bool ends_worthless = false;  // The last close is a tiny number that stands for 0.

  int size() const { return static_cast<int>(time.size()); }
  Span all() const { return {0, size()}; }

  double AdjustedClose(int row) const { return close[row] * adjustment[row]; }

  // The first row at or after `when`.
  int RowAt(Time when) const;

  // Whether `price` lies beyond a row's high or low by more than the factor `slack`. Nothing does
  // where the price or the range is missing.
  bool OutsideRange(int row, double price, double slack) const {
    return price > 0 && low[row] > 0 && high[row] > 0 &&
           (price > slack * high[row] || slack * price < low[row]);
  }

  // A row's ISO time: the date alone, unless the first bars have a time of day.
  std::string Label(int row) const;

  // Adds `when` to the remark on `what` among those applied.
  void Note(std::string_view what, Time when);

  // `rows` are in ascending order.
  void Erase(std::span<const int> rows);
};

inline constexpr std::array kBarColumns = {&Bars::open,  &Bars::high,   &Bars::low,
                                           &Bars::close, &Bars::volume, &Bars::adjustment};

// `rows` are in ascending order. A column that is absent, and so empty, stays so.
template <typename T>
void EraseRows(std::span<const int> rows, std::vector<T>& column) {
  if (rows.empty() || column.empty()) return;
  auto kept = column.begin() + rows.front();
  for (size_t i = 0; i < rows.size(); ++i) {
    kept = std::move(column.begin() + rows[i] + 1,
                     i + 1 < rows.size() ? column.begin() + rows[i + 1] : column.end(), kept);
  }
  column.erase(kept, column.end());
}

// The median time between the bars of `span`, or 0 if it has fewer than two.
Time TypicalInterval(const Bars& bars, Span span);

// Whether `interval` is that of daily or longer bars. Clock changes shorten some days.
inline bool IsDailyOrLonger(Time interval) { return interval >= 20 * kHour; }

// "2020-01-02 to 2020-12-31"
std::string Describe(const Bars& bars, Span span);

// A line for each, such as "splits applied: 2, from 2005-02-28 to 2014-06-09".
std::vector<std::string> Describe(const std::vector<Remark>& remarks);

}  // namespace apex
