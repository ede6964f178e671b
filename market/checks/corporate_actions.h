// Works out Bars::adjustment from whatever the file says about splits and dividends.
#pragma once

#include "market/raw_series.h"

namespace apex {

// The first of these that the file has decides: an adjusted close; CRSP's total return; a factor,
// or else splits, with dividends beside either. Vendors also list events that their prices include
// already, so each event is applied only if the prices and the layout say that they are raw.
Bars Adjust(RawSeries series);

}  // namespace apex
