// A summary for the terminal. It keeps to what a person reads; the report has the rest.
#pragma once

#include <string>

#include "evaluation/report/summary.h"

namespace apex {

std::string SummaryText(const Json& summary);

}  // namespace apex
