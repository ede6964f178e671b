// Rows of one symbol that have the same time: the same bar twice, an hour that the clock repeated,
// or a row of some other series.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "market/reader/series_reader.h"

namespace apex {

class Repeats {
 public:
  // Sorts the sheet's `rows` by time. Rows of one instant stay in the file's order. Both arguments
  // must outlive this.
  Repeats(const SeriesSource& source, std::vector<int>& rows);

  // For rows that are neighbours after sorting.
  bool AreOneBar(int a, int b) const {
    return source_.Instant(a) == source_.Instant(b) &&
           second_pass_.contains(a) == second_pass_.contains(b);
  }

  // Records that one bar has two closes.
  void AddConflict(int a, int b) { conflicts_.emplace_back(a, b); }

  // One for each time with a conflict. Its advice fits what sets the rows apart.
  std::vector<Fault> Faults() const;

 private:
  void UntangleRepeatedHour(std::span<int> hour, bool newest_first);
  std::string Advice() const;

  const SeriesSource& source_;
  const std::vector<int>& rows_;
  std::set<int>
      second_pass_;  // The rows of an autumn hour that the clock shows for the second time.
  std::vector<std::pair<int, int>> conflicts_;
};

}  // namespace apex
