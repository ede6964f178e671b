#include "market/features/user_columns.h"

#include <cmath>

#include "market/features/leaks.h"
#include "market/features/series.h"

namespace apex {

absl::Status AddUserColumns(const Bars& rows, const std::vector<Time>& starts,
                            const Settings& settings, FeatureTable& table) {
  for (const std::string& name : settings.features_columns) {
    const auto column = std::ranges::find(rows.user_columns, name, &UserColumn::name);
    std::vector<double> values;
    if (column != rows.user_columns.end()) values = column->values;
    const auto known = std::ranges::find_if(values, [](double x) { return !std::isnan(x); });
    if (known == values.end()) {
      return BadInput("features.columns names \"", name, "\", which holds no number",
                      rows.symbol.empty() ? "" : " for " + rows.symbol);
    }
    const auto first = static_cast<int>(known - values.begin());
    for (int row = first + 1; row < rows.size(); ++row) {
      if (std::isnan(values[row])) values[row] = values[row - 1];
    }
    if (const auto leak = FindLeak(rows, starts, values, first, settings.features_leak_limit)) {
      return BadInput("the column \"", name, "\" gives away later prices: ", *leak,
                      ". A row may hold only what is known at its bar's close. Move its values to ",
                      "later rows, or take it out of features.columns; if they truly are known by ",
                      "then, raise features.leak_limit");
    }
    AddColumn({name, 1, {}, {}, 1, true}, values, first, table);
  }
  return absl::OkStatus();
}

}  // namespace apex
