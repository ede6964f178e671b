// Products in which one side is only a few numbers wide, such as a network's head. They are little
// more than a matrix times a vector, and take less time than oneDNN needs to start a call.
#pragma once

#include "model/matrices.h"

namespace apex {

// Computes out = a x b + bias and returns true, or does nothing if the product is not thin.
bool TryThinProduct(const Matrices& out, const Matrices& a, const Matrices& b,
                    const Matrices& bias);

}  // namespace apex
