// Sets a group up for the recipes method, and gathers its batches.
#pragma once

#include "learner/update/feed.h"

namespace apex {

// The plan and the group must outlive the result.
Learning LearnRecipes(const Plan& plan, const Group& group, const UpdateOptions& options);

}  // namespace apex
