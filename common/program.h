// What the four programs share: parsing the command line, logging, and the exit status.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "common/status.h"

namespace apex {

// Calls `declare` to add options and get the program's body, parses the command line, runs the
// body, prints its error if any, and returns the exit status.
using ProgramBody = std::function<absl::Status()>;
int RunProgram(int argc, char** argv, const char* description,
               ProgramBody (*declare)(CLI::App&)) noexcept;

}  // namespace apex
