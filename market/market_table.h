// All that trading needs of a market: prices and features, row by row.
#pragma once

#include "market/features/feature_table.h"
#include "market/trading/prices.h"

namespace apex {

struct MarketTable {
  Prices prices;
  FeatureTable features;
};

}  // namespace apex
