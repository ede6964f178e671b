// report.html: one file that works offline. The pages themselves are in pages/.
#pragma once

#include <string>

#include "common/text.h"
#include "evaluation/report/summary.h"

namespace apex {

std::string ReportHtml(const Json& summary, Json charts, const TextTable& trades,
                       const std::string& settings_toml);

// For trading on paper. `fields` has the text of the page, and `charts` only figures.
std::string PaperHtml(const Json& fields, const Json& charts);

}  // namespace apex
