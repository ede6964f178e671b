// Sets the results on paper beside what the test led one to expect, and judges them.
#pragma once

#include <string>

#include "experiment/paper/journal.h"

namespace apex {

// Looking after every bar would make any luck an edge sooner or later. So the verdict is given only
// after 64 bars and whenever their number has doubled, each time as one more look. Returns whether
// one was due.
bool JudgeIfDue(const Universe& universe, Journal& journal);

// Writes report.html and summary.json where they are out of date. Returns the text for the
// terminal.
absl::StatusOr<std::string> WritePaperReport(const std::string& name, Journal& journal);

}  // namespace apex
