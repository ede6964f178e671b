// Which column of a sheet holds what: from data.columns, then the names, then the cells.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "common/settings/settings.h"
#include "market/reader/layout/column_names.h"
#include "market/reader/sheet.h"

namespace apex {

// The columns of one instrument, or of all of them where a column names each row's symbol.
struct Layout {
  std::string ticker;
  std::array<int, kRoles> columns;        // -1 is absent.
  std::array<std::string, kRoles> names;  // Of those columns, without the ticker.
  std::vector<int> user_columns;          // One for each of ExtraColumns().

  Layout() { columns.fill(-1); }

  const std::string& name(ColumnRole role) const { return names[static_cast<size_t>(role)]; }
  int& operator[](ColumnRole role) { return columns[static_cast<size_t>(role)]; }
  int operator[](ColumnRole role) const { return columns[static_cast<size_t>(role)]; }
};

// One layout, or one for each ticker of a sheet that sets several side by side. Each has a time
// and a close.
absl::StatusOr<std::vector<Layout>> FindLayouts(const Sheet& sheet, const Settings& settings);

// The column that a setting names, by its name or its number.
absl::StatusOr<int> FindColumn(const Sheet& sheet, std::string_view wanted,
                               std::string_view setting);

}  // namespace apex
