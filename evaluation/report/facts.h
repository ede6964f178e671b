// What a summary says, in sentences, for the terminal and the report alike.
#pragma once

#include "evaluation/report/figures.h"

namespace apex {

// A heading and a sentence for each thing that the run rests on.
TextTable Facts(const Json& summary);

// What a reader must know before trusting the result.
std::vector<std::string> Cautions(const Json& summary);

// "The strategy returned +12.0%, and buy-and-hold +43.0%: it trailed by 31.0 points."
std::string AgainstHolding(const Json& summary);

// Whether the training settled. It is empty for a run that trained nothing.
std::string TrainingInWords(const Json& summary);

// What a search chose, and how far that can be trusted.
std::string SearchInWords(const Json& summary);

// Whether the walks used different voting rules.
bool RuleChanges(const Json& summary);

}  // namespace apex
