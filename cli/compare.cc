// `apex compare` shows the runs in a folder side by side.
#include <iostream>

#include "cli/commands.h"
#include "experiment/run_list.h"

namespace apex {

ProgramBody DeclareCompare(CLI::App& command) {
  const auto folder = std::make_shared<std::filesystem::path>();
  const auto json = std::make_shared<bool>();
  command.add_option("folder", *folder, "The folder that holds the runs")
      ->required()
      ->type_name("FOLDER");
  command.add_flag("--json", *json, "Print JSON");
  return [=]() -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const Json list, ListRuns(*folder));
    std::cout << (*json ? JsonText(list) : RunListText(list));
    return absl::OkStatus();
  };
}

}  // namespace apex
