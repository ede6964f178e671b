// One instrument's price history, oldest first, as columns of equal length.
#pragma once

#include <string>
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

// A flaw in the file that matters only to a run that uses the bar at `time`.
struct Fault {
  Time time;
  std::string message;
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

  std::vector<UserColumn> user_columns;  // Those that features.columns names.
  std::vector<Fault> faults;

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
};

// The median time between the bars of `span`, or 0 if it has fewer than two.
Time TypicalInterval(const Bars& bars, Span span);

// Whether `interval` is that of daily or longer bars. Clock changes shorten some days.
inline bool IsDailyOrLonger(Time interval) { return interval >= 20 * kHour; }

// "2020-01-02 to 2020-12-31"
std::string Describe(const Bars& bars, Span span);

}  // namespace apex
