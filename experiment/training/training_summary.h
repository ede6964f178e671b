// The entries of summary.json that only a run that trained has.
#pragma once

#include "evaluation/report/summary.h"
#include "experiment/training/run_folder.h"
#include "learner/update/group_result.h"

namespace apex {

// Adds the sizes of the training, its time and restarts, and what each actor did.
void DescribeTraining(const Plan& plan, const RunFolder& folder, const ActorTotals& totals,
                      Json& summary);

}  // namespace apex
