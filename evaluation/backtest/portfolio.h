// The symbols of a test, and the rows that each of them trades. One symbol is a portfolio of one.
#pragma once

#include <vector>

#include "market/universe.h"

namespace apex {

// One symbol's part of a test.
struct Sleeve {
  const Market* market;
  Span rows;
  std::vector<int> dates;  // Of each row, from the test's first date.
};

struct Portfolio {
  // A sleeve for each market that has two or more rows on `dates`. If `first_rows` are given, no
  // market starts before its own. `universe` must outlive it.
  static absl::StatusOr<Portfolio> Make(const Universe& universe, Span dates,
                                        const Ints& first_rows = {});

  // The rows of all sleeves together.
  int64_t rows() const;

  const Universe* universe;
  Span dates;
  Settings sleeve_settings;  // With one sleeve's share of market.capital.
  std::vector<Sleeve> sleeves;
};

}  // namespace apex
