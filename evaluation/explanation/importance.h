// Which inputs an ensemble's decisions depend on.
#pragma once

#include "evaluation/explanation/wishes.h"
#include "evaluation/report/summary.h"
#include "market/universe.h"

namespace apex {

// The summary's "importance", from a sample of the rows on `dates`, with the most important first.
// An input's importance is its share of the mean squared change in the wish when each input in turn
// is taken from another row. The first few also say how the wish moves with their value.
Json Importance(const Model& model, const Universe& universe, const FeatureSet& features,
                Span dates);

// The few inputs that moved the wish most at one row, against their means in training.
Json Drivers(Wishes& wishes, const Strings& names, const Observer& observer, int row);

}  // namespace apex
