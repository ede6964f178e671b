// The names of a sheet's columns, from the rows above its data.
#pragma once

#include <string>

#include "market/reader/sheet.h"

namespace apex {

// "column 3" for the column at index 2.
std::string PlaceName(size_t column);

// As the sheet gives them: there may be fewer or more than there are columns, and some empty.
Row GivenNames(const Sheet& sheet);

// One name for each column: its PlaceName where the sheet gives none.
Row ColumnNames(const Sheet& sheet);

}  // namespace apex
