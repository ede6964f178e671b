// `apex export` writes a model's ensemble as ONNX.
#include <iostream>

#include "cli/commands.h"
#include "common/storage/files.h"
#include "model/onnx_export.h"

namespace apex {

ProgramBody DeclareExport(CLI::App& command) {
  const auto model_path = std::make_shared<std::filesystem::path>();
  const auto out = std::make_shared<std::filesystem::path>();
  command.add_option("--model", *model_path, "A run's model file")->required()->type_name("FILE");
  command.add_option("--onnx", *out, "The ONNX file to make")->required()->type_name("OUT");
  return [=]() -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const Model model, ReadModel(*model_path));
    ABSL_RETURN_IF_ERROR(CheckNewFile(*out));
    ABSL_ASSIGN_OR_RETURN(const std::string graph, ExportOnnx(model));
    ABSL_RETURN_IF_ERROR(WriteFile(*out, graph));
    std::cout << "Wrote " << out->string() << ": " << DescribeVoters(model.ensemble) << ". "
              << DescribeInputs(model) << '\n';
    return absl::OkStatus();
  };
}

}  // namespace apex
