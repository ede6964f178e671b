// Signals in words, for the terminal.
#pragma once

#include <string>

#include "evaluation/report/summary.h"

namespace apex {

// A few lines for one symbol, and one table for several.
std::string SignalsText(const Json& signals);

// The orders for an account.
std::string OrdersText(const Json& orders);
std::string OrdersCsv(const Json& orders);

}  // namespace apex
