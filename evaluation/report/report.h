// report.html: one file that works offline. The page itself is in report/.
#pragma once

#include <string>

#include "evaluation/report/summary.h"

namespace apex {

std::string ReportHtml(const Json& summary, const Json& charts, const std::string& settings_toml);

}  // namespace apex
