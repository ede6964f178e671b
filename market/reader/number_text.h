// Numbers as vendors and spreadsheets write them: 1,234.50, 1.234,50, $12.5, 105.76K.
#pragma once

#include <optional>
#include <string_view>

#include "common/settings/choices.h"

namespace apex {

// Whether the cell says that there is no value: empty, null, N/A, a lone point or dash.
bool IsMissing(std::string_view cell);

// A finite number, or nothing. Thousands marks must stand where thousands marks can.
std::optional<double> ParseNumber(std::string_view cell, Decimal decimal);

// With a decimal point if that parses, and otherwise with a comma.
std::optional<double> ParseUnderEitherMark(std::string_view cell);
bool LooksLikeNumber(std::string_view cell);

}  // namespace apex
