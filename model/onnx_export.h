// A model as one ONNX graph: scaling, every voter's network, and the vote. docs/models.md describes
// its inputs and outputs.
#pragma once

#include <string>

#include "model/model_file.h"

namespace apex {

absl::StatusOr<std::string> ExportOnnx(const Model& model);

// The order of the observation's values, in a sentence.
std::string DescribeInputs(const Model& model);

}  // namespace apex
