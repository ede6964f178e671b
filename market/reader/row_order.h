// Tells dates that are wrong from rows that are merely out of order.
#pragma once

#include <optional>
#include <span>

namespace apex {

// `rows` and `closes` are one symbol's bars, sorted by time. If the file runs mostly one way in
// time, and its prices are far smoother in its own order than by date, the dates are wrong: sorted,
// later prices would stand among earlier ones, and look like a pattern. Gives the first row that
// runs against the others then.
std::optional<int> FindMisdatedRow(std::span<const int> rows, std::span<const double> closes);

}  // namespace apex
