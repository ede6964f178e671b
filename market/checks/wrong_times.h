// Finds stamps that were misread before the file was sorted by them. Later prices then stand among
// earlier ones, and an agent would trade on them. Each function gives a bar that shows it.
#pragma once

#include <optional>

#include "market/bars.h"

namespace apex {

// Days and months that were swapped wherever both fit: some year's prices run far more smoothly
// once they are swapped back.
std::optional<int> FindSwappedDate(const Bars& bars);

// A 12-hour clock without AM and PM: days that run from 1 o'clock to 12, and pause around 6.
std::optional<int> FindAfternoonBeforeMorning(const Bars& bars);

// Dates that are wrong, unlike rows that are merely out of order: the file runs mostly one way in
// time, and its prices are far smoother in its own order than by date. `rows` gives each bar's
// place in the file.
std::optional<int> FindMisdatedBar(std::span<const int> rows, std::span<const double> closes);

}  // namespace apex
