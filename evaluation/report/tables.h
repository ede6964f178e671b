// A summary's figures as tables of text, for the terminal and the report alike. A table has a row
// of headings first, or no rows where the run has nothing for it.
#pragma once

#include "evaluation/report/figures.h"

namespace apex {

// `brief` leaves out what only a specialist reads.
TextTable MeasuresTable(const Json& summary, bool brief);
// This one has no headings.
TextTable EvidenceTable(const Json& summary, bool brief);
TextTable CostsTable(const Json& summary);
// The row of the rule that was used comes first.
TextTable EnsemblesTable(const Json& summary);
// From the best to the worst, as are the tries.
TextTable SymbolsTable(const Json& summary);
TextTable WalksTable(const Json& summary);
TextTable ImportanceTable(const Json& summary);
TextTable TriesTable(const Json& summary);
TextTable EffectsTable(const Json& summary);

}  // namespace apex
