// A summary's figures in words, for the terminal and the report alike.
#pragma once

#include <string>

#include "evaluation/report/summary.h"

namespace apex {

// Rows of text under "facts", "evidence", "measures", "ensembles", "symbols" and "walks". The last
// four have a row of headings first, or no rows. "verdict" is the finding in words.
Json Tables(const Json& summary);

std::string SummaryText(const Json& summary);

}  // namespace apex
